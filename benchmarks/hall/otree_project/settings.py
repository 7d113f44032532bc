SESSION_CONFIGS = [{"name": "hall", "app_sequence": ["hall"], "num_demo_participants": 2}]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
SECRET_KEY = "only for a benchmark"
