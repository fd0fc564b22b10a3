"""Run the MaskablePPO example of docs/environments.md as it stands, and score the result.

python benchmarks/maskable_ppo.py
"""

import re
from pathlib import Path

from sb3_contrib.common.maskable.evaluation import evaluate_policy

PAGE = Path(__file__).parent.parent / "docs" / "environments.md"

if __name__ == "__main__":
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec(next(example for example in examples if "sb3_contrib" in example), names)
    model = names["model"]
    returns, _ = evaluate_policy(model, model.get_env(), 1000, return_episode_rewards=True)
    print(f"wins {sum(result > 0 for result in returns) / len(returns):.1%} against random")
