"""The graded notebook, for the instructor. Nothing of the student's in it can run in a browser."""

import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from mlcourse.grading.blueprint import Role
from mlcourse.grading.kernel.shell import KEPT_FORMATS
from mlcourse.grading.outcomes import Message, Outcome
from mlcourse.grading.rebuild import Step
from mlcourse.grading.results import Mark, Verdict
from mlcourse.grading.scoring import Scored

_JOINER = "\u2060"  # invisible, but no parser reads markup across it
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_OWN_FILE = r"""\((?:\./)?(\w[\w% .-]*(?:/\w[\w% .-]*)*)[)"]"""  # in the folder, or below it
_ODD_LINK = re.compile(
    rf"\](?=[(:])(?![(:]\s*(?:https?://|#|attachment:|data:image/(?:png|jpeg);)|{_OWN_FILE})"
)
IMAGES = (".png", ".jpg", ".jpeg", ".gif")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def to_notebook(scored: Scored) -> str:
    attempt = scored.attempt
    parts = attempt.blueprint.parts
    last_steps = {step.part: number for number, step in enumerate(attempt.steps)}
    cells = []
    for number, (step, outcome) in enumerate(zip(attempt.steps, attempt.outcomes, strict=True)):
        text = step.cell.text
        # A task's mark scheme is not in the release, and whoever grades needs it.
        if step.part is not None and step.role in (Role.PROSE, Role.TASK):
            part = parts[step.part]
            text = part.text_in(attempt.match.language) if text == part.text_in("en") else text
        is_part = step.part is not None and last_steps[step.part] == number
        if not is_part and not text:
            continue
        cell: dict[str, Any] = {"id": f"cell-{number}", "cell_type": step.cell.kind, "source": text}
        cell["metadata"] = (
            dict(parts[step.part].metadata) if is_part and step.part is not None else {}
        )
        if step.cell.kind == "code":
            mark = scored.marks.get(step.part) if step.part is not None else None
            cell |= {"execution_count": number + 1, "outputs": _outputs(outcome, mark)}
        elif step.is_students:
            cell |= {"cell_type": "markdown", "source": as_text(text)}
            if images := _attachments(step.cell.attachments):
                cell["attachments"] = images
        elif step.cell.attachments:
            cell["attachments"] = step.cell.attachments
        cells.append(cell)
    document = {"cells": cells, "metadata": attempt.blueprint.metadata}
    text = json.dumps(document | {"nbformat": 4, "nbformat_minor": 5}, ensure_ascii=False)
    return text.encode(errors="replace").decode()


def as_text(markdown: str) -> str:
    """Markdown whose HTML tags and script links are shown rather than obeyed."""
    return _ODD_LINK.sub(f"]{_JOINER}", _TAG.sub(f"<{_JOINER}", markdown))


def linked_images(steps: Iterable[Step]) -> set[str]:
    prose = (step.cell.text for step in steps if step.is_students and step.cell.kind != "code")
    names = {
        unquote(name.strip()) for text in prose for name in re.findall(rf"\]{_OWN_FILE}", text)
    }
    return {name for name in names if name.lower().endswith(IMAGES)}


def _outputs(outcome: Outcome, mark: Mark | None) -> list[Message]:
    outputs = [output for output in map(_safe_output, outcome.outputs) if output]
    problems = [(error.kind, error.text, error.trace) for error in outcome.errors[:10]]
    if outcome.stop is not None:
        problems.append(("Stopped", f"the grader ended this cell ({outcome.stop})", ""))
    if mark is not None and mark.verdict is Verdict.WRONG and not mark.auto_score:
        problems.append(("TestFailed", mark.detail, ""))
    for kind, text, trace in problems:
        lines = [*trace.splitlines(), f"{kind}: {text}"]
        outputs.append({"output_type": "error", "ename": kind, "evalue": text, "traceback": lines})
    return outputs


def _safe_output(output: Message) -> Message | None:
    if output.get("output_type") == "stream":
        name = "stderr" if output.get("name") == "stderr" else "stdout"
        return {"output_type": "stream", "name": name, "text": str(output.get("text"))}
    data = _safe_data(output.get("data"))
    return {"output_type": "display_data", "data": data, "metadata": {}} if data else None


def _safe_data(data: object) -> dict[str, str]:
    safe = {}
    for kind, content in data.items() if isinstance(data, dict) else ():
        if kind not in KEPT_FORMATS or not isinstance(content, str):
            continue
        if not kind.startswith("image/"):
            safe[kind] = content if kind == "text/plain" else as_text(content)
        elif _BASE64.fullmatch(content):
            safe[kind] = content
    return safe


def _attachments(attachments: object) -> dict[str, dict[str, str]]:
    bundles = attachments.items() if isinstance(attachments, dict) else ()
    safe = {name: _safe_data(data) for name, data in bundles}
    images = {
        n: {k: v for k, v in data.items() if k.startswith("image/")} for n, data in safe.items()
    }
    return {name: data for name, data in images.items() if data}
