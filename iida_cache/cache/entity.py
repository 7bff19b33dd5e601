"""Beyond the paper: a dynamic cache whose slots hold entities, so that repeated mentions do not crowd it."""

from iida_cache.cache.dynamic import Dynamic
from iida_cache.extractors.bunsetsu import BunsetsuAttributes


class EntityCache(Dynamic):
    """The latest mention supplies the features and the answer. Counts of mentions are features, so survive eviction."""

    @staticmethod
    def keys(bunsetsu: BunsetsuAttributes) -> list[int]:
        return bunsetsu.entity.tolist()
