"""Times the search for shared text: `python -m benchmarks.copying [SUBMISSIONS]`.

The answers are random words and statements, so this measures speed and not accuracy.
"""

import random
import sys
import time

from tastelab.autograder.outline import FORMAT, Outline, Plan, Section
from tastelab.autograder.results import QuestionResult, Result
from tastelab.gradebook.copying import find_shared
from tastelab.gradebook.exports import Submission

N_PROMPTS, N_QUESTIONS, N_COPIES = 7, 9, 10
WORDS = [f"w{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(400)]
WEIGHTS = [1 / rank for rank in range(1, len(WORDS) + 1)]  # As in prose, a few are very common.
TERMS = ["a", "a[b]", "a.T", "len(a)", "np.sum(a)", "a[b > 0]", "(a - b)", "a.mean()", "2"]


def random_result(rng: random.Random) -> Result:
    def statement() -> str:
        terms = rng.choices(TERMS, k=4)
        return "x = " + "".join(f"{term} {rng.choice('+-*/@')} " for term in terms) + "1"

    codes = ("\n".join(statement() for _ in range(6)) for _ in range(N_QUESTIONS))
    questions = [QuestionResult(f"q{n}", 1, 1, "right", "", code=c) for n, c in enumerate(codes)]
    answers = {str(n): " ".join(rng.choices(WORDS, WEIGHTS, k=30)) for n in range(N_PROMPTS)}
    return Result("graded", questions=questions, answers=answers)


def main(size: int = 1000) -> None:
    rng = random.Random(0)
    results = [random_result(rng) for _ in range(size - N_COPIES)]
    results += results[:N_COPIES]
    groups = {Submission(str(n), [], result=result): [n] for n, result in enumerate(results)}
    outline = Outline(FORMAT, "", {"A1": Section("", "", Plan("", [], {}))})
    start = time.process_time()
    found = find_shared(groups, outline)
    seconds = time.process_time() - start
    print(f"{size} submissions, {N_COPIES} copied: {len(found)} pairs in {seconds:.1f} s of CPU")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
