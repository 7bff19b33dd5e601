"""Chooses the word for an omitted argument as its speaker would say it: a noun from the text, or 私 or あなた."""

import re
from collections.abc import Iterator, Mapping

from iida_cache.arguments import Argument, Mention, Referent
from iida_cache.frontend.speech import Dialogue
from iida_cache.frontend.text.markup import plain
from iida_cache.resolvers.entities import Linked
from iida_cache.restore.mentions import mention, stands_alone
from iida_cache.restore.trees import Places, Word
from iida_cache.terminal import one_line

_THIRD_PERSON = re.compile("彼女?|かれ|[こそあ](?:れ|いつ)|[こそ]こ|あそこ|同[一-鿿]{1,2}")
_PRONOUNS: dict[Referent | None, tuple[str, ...]] = {
    Referent.AUTHOR: (*"私 わたし わたくし あたし 僕 ぼく 俺 おれ わし 自分 我々 私たち 弊社 当社 当店".split(),),
    Referent.READER: (*"あなた 貴方 君 きみ お前 おまえ あんた 皆様 皆さま 皆さん みなさん お客様 お客さま".split(),),
}


class Wording:
    def __init__(
        self,
        text: str,
        places: Places,
        dialogue: Dialogue,
        words: Mapping[Referent, str | None],
        mentions: Mapping[int, Linked],
        min_score: float,
    ) -> None:
        """`text` is the document's visible copy, and `words` has the user's word for each exophor."""
        self._min_score = min_score  # of the links from a pronoun to a name
        self._text, self._places, self._dialogue, self._words, self._mentions = text, places, dialogue, words, mentions

    def for_pronouns(self, start: int) -> Iterator[tuple[Mention, str]]:
        """Yield each pronoun from this offset on whose name is sure, with that name. Quotations are left as said."""
        for linked in self._mentions.values():
            pronoun = linked.mention
            if pronoun.span[0] >= start and (name := self._name(linked)) and not self._places.is_quoted(pronoun.head):
                yield pronoun, name

    def _name(self, linked: Linked | None) -> str | None:
        """The noun phrase that a word such as 彼 or 同社 stands for, if the links to it are sure."""
        if not (linked and linked.stands_for and linked.probability >= self._min_score):
            return None
        named = _THIRD_PERSON.fullmatch(linked.mention.text) and linked.stands_for != linked.mention.text
        return one_line(linked.stands_for) if named and stands_alone(linked.stands_for) else None

    def entity(self, argument: Argument) -> str | None:
        """A key that the arguments of one sentence share if they are the same thing."""
        noun = self._noun(argument)
        return self._person(argument) or (Referent.AUTHOR if noun in _PRONOUNS[Referent.AUTHOR] else noun)

    def names(self, argument: Argument) -> tuple[str, ...]:
        """The nouns with which its sentence may already have it."""
        person = self._person(argument)
        name = argument.head and self._name(self._mentions.get(argument.head[0]))
        return (
            *filter(None, [person and self._words[person], self._noun(argument), name, *_PRONOUNS.get(person, ())]),
        )

    def words(self, argument: Argument, quotation: Word | None) -> str | None:
        """Return what to write, without a particle, or None. `quotation` opens the one that the predicate is in."""
        # In a quotation "I" is someone else, and its speaker would not use the narrator's names for things.
        if quotation and (not argument.head or argument.head[0] < quotation.start):
            return None
        if person := self._person(argument):
            return self._words[person]
        assert argument.head
        if any(self._noun(argument) in each for each in _PRONOUNS.values()) and not self._same_voice(
            argument, quotation
        ):
            return None
        if name := self._name(self._mentions.get(argument.head[0])):
            return name
        return mention(self._text, argument, self._places.node(argument.head))

    def _noun(self, argument: Argument) -> str | None:
        return plain(self._text[slice(*argument.span)]) if argument.span else None

    def _person(self, argument: Argument) -> Referent | None:
        """Its exophor, or the part that it has in this turn if another speaker gave it its name."""
        dialogue, here = self._dialogue, argument.predicate.head[0]
        if not (argument.head and argument.speaker) or dialogue.speaker(argument.head[0]) == dialogue.speaker(here):
            return argument.referent
        if argument.speaker == dialogue.speaker(here):
            return Referent.AUTHOR
        return Referent.READER if argument.speaker == dialogue.listener(here) else None

    def _same_voice(self, argument: Argument, quotation: Word | None) -> bool:
        """Whether the antecedent was said by whoever says the predicate. Otherwise its 私 would mean another person."""
        assert argument.head
        if self._dialogue.speaker(argument.head[0]) != self._dialogue.speaker(argument.predicate.head[0]):
            return False
        return quotation is not None or not self._places.is_quoted(argument.head)
