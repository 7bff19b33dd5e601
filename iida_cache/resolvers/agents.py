"""The agent of a passive in によって or から, which the corpora leave out of the three cases.

契約は部長によって承認された says the same as 部長に承認された, so 部長 is made its DAT too.
"""

import numpy as np

from iida_cache.arguments import Case
from iida_cache.arrays import Array, pick
from iida_cache.extractors.lexicon import WordClasses
from iida_cache.extractors.predicates import PredicateAttributes
from iida_cache.resolvers.fillers import DEP, NONE, Fillers
from iida_cache.scoring.features import stable_hash

_FROM, DAT = stable_hash("から"), list(Case).index(Case.DAT)
# With these verbs, から marks where something is taken from: 代表は社員から選ばれた.
_TAKING = WordClasses(
    {
        "taking": """選ぶ 選出 選抜 盗む 奪う 取る 採る 除く 外す 出す 分ける 離す 切り離す 引き離す 引き継ぐ
            受け継ぐ 移す 追う 守る 救う 作る 得る 集める 打ち上げる 検出 発見 抽出 採取 押収 除外 除名 分離 解放
            追放 排除 派遣 発射 構成 組織 徴収"""
    }
)


def agents(pred: PredicateAttributes) -> tuple[Array, Array, Array]:
    """Return each agent's bunsetsu, its predicate, and the parser's confidence that it depends on that predicate.

    Only a person or an organisation counts: 地震によって is a cause, 駅から a place, and 社長だから a reason.
    """
    bunsetsu, parse = pred.bunsetsu, pred.bunsetsu.parse
    predicate = np.where(parse.governor < 0, -1, bunsetsu.predicate[parse.governor])
    by = parse.governor != parse.head  # MeCab's によって is a bunsetsu of its own, which the governor skips
    source = pick(_TAKING(bunsetsu.words.lemma[parse.predicates.token]), predicate) > 0
    marked = by | ((bunsetsu.particle == _FROM) & (bunsetsu.predicate < 0) & ~source)
    rows = np.flatnonzero(marked & (bunsetsu.agency >= 2) & (pick(pred.voice % 2, predicate) == 1))
    return rows, predicate[rows], parse.confidence[rows + by[rows]].astype(float).round(3)


def add_agents(fillers: Fillers, pred: PredicateAttributes, first: int, least: float) -> None:
    """Fill the DAT of the passives from predicate `first` on, unless another overt one is there."""
    if not (pred.voice[first:] % 2).any():
        return
    rows, predicates, score = agents(pred)
    if len(rows):
        filler = fillers.filler[predicates]
        overt = (fillers.types(predicates)[:, DAT] == DEP) & (filler[:, DAT] != NONE) & (filler[:, DAT] != rows)
        elsewhere = (np.delete(filler, DAT, 1) == rows[:, None]).any(1)
        free = ~overt & ~elsewhere & (predicates >= first) & (score >= least)
        fillers.filler[predicates[free], DAT], fillers.score[predicates[free], DAT] = rows[free], score[free]
