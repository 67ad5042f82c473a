"""Property tests are seeded and quick. `pytest tests/fuzz --hypothesis-profile long` draws many new examples."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=20_000)
settings.load_profile("quick")
