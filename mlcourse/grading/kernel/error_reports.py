"""An exception as plain data, with only the frames of the notebook's own cells."""

import traceback

from mlcourse.grading.kernel import guards

__builtins__ = guards.REAL_BUILTINS


def describe(error: BaseException) -> dict[str, str | int]:
    frames = [
        traceback.FrameSummary(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.startswith((guards.STUDENT_FILE, guards.INSTRUCTOR_FILE))
    ]
    students = [frame for frame in frames if frame.filename.startswith(guards.STUDENT_FILE)]
    try:
        text = str(error)[:2000]
    except Exception:  # a student's exception, or one that asks a dead JVM for its text
        text = ""
    return {
        "kind": type(error).__name__,
        "text": text,
        "name": str(getattr(error, "name", None) or ""),
        "step": int(students[-1].filename.split()[-1][:-1]) if students else -1,
        "line": (students[-1].lineno or 0) if students else 0,
        "own_line": (frames[0].lineno or 0) if frames else 0,
        "trace": "".join(traceback.format_list(frames[-10:]))[-4000:],
    }
