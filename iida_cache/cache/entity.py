"""A dynamic cache with one entry per entity, so that repeated mentions do not fill it. It is not in the paper."""

from iida_cache.cache.dynamic import Dynamic
from iida_cache.extractors.bunsetsu import BunsetsuAttributes


class EntityCache(Dynamic):
    """山田 and a later 山田さん share an entry, and the latest mention supplies the features and the answer.

    Mention counts are attributes of the bunsetsu rather than cache state, so they survive eviction.
    """

    @staticmethod
    def keys(bunsetsu: BunsetsuAttributes) -> list[int]:
        return bunsetsu.entity.tolist()
