"""Find the student's answers, whatever has happened to the cells and their metadata."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlcourse.grading.blueprint import Blueprint, Part, Role
from mlcourse.grading.code import Statement, analyse
from mlcourse.grading.notebooks import Cell, shared_text

SIMILAR = 0.7  # an edited copy of a given cell shares this much of its words
SIMILAR_WITH_SAME_ID = 0.3
STRAY_PROSE_WORDS = 8  # shorter notes are not taken for an essay whose cell is there, but blank


@dataclass
class Match:
    """Positions count the student's cells; indices count the blueprint's parts."""

    cells: list[Cell]
    language: str
    places: dict[int, int]  # index -> the position of the cell that stands for that part
    answers: dict[int, list[int]]  # index -> the positions of the attempt
    copies: dict[int, int]  # position -> index, for spare copies with nothing of the student's

    def answer_text(self, index: int) -> str:
        return "\n\n".join(self.cells[position].text for position in self.answers.get(index, []))

    @property
    def added(self) -> list[int]:
        taken = {
            *self.places.values(),
            *self.copies,
            *(p for a in self.answers.values() for p in a),
        }
        return [p for p, cell in enumerate(self.cells) if p not in taken and cell.words]


def match(blueprint: Blueprint, cells: Sequence[Cell]) -> Match:
    editions = blueprint.editions
    language = max(editions, key=lambda code: shared_text(cells, editions[code]))
    found = Match(list(cells), language, {}, {}, {})
    for index, positions in _identify(blueprint, cells).items():
        if blueprint.parts[index].role is Role.ANSWER:
            _take_answer(blueprint, found, index, positions)
        else:
            _take_given(blueprint.parts[index], found, index, positions)
    for index in blueprint.having(Role.ANSWER):
        if blueprint.parts[index].cell.kind == "code":
            _adopt_code(blueprint, found, index)
        else:
            _adopt_prose(blueprint, found, index)
    _adopt_leftovers(blueprint, found)
    return found


def _identify(blueprint: Blueprint, cells: Sequence[Cell]) -> dict[int, list[int]]:
    """The positions of each part's copies: by grade id, exact text, cell id, then likeness."""
    parts = blueprint.parts
    by_grade_id = {part.grade_id: i for i, part in enumerate(parts) if part.grade_id}
    # Tools that renumber cells make ids such as "3", which identify nothing.
    by_id = {p.cell.id: i for i, p in enumerate(parts) if p.cell.id and not p.cell.id.isdigit()}
    by_words = defaultdict(list)
    for index, part in enumerate(parts):
        for words in part.known_words - {""}:
            by_words[words].append(index)

    copies: dict[int, list[int]] = defaultdict(list)
    unknown, last = [], -1
    for position, cell in enumerate(cells):
        known = by_grade_id.get(cell.grade_id)
        same_id = by_id.get(cell.id)
        if known is None and same_id is not None and _fits(cell, parts[same_id]):
            known = same_id
        if known is None and (same := by_words.get(cell.words)):
            known = min(same, key=lambda index: (index in copies, index <= last, index))
        if known is None:
            unknown.append(position)
        else:
            copies[known].append(position)
            last = known
    for index, part in enumerate(parts):
        if index not in copies and part.role is not Role.ANSWER:
            scores = {
                p: _likeness(cells[p], part) for p in unknown if cells[p].kind == part.cell.kind
            }
            if scores and scores[best := max(scores, key=scores.__getitem__)] >= SIMILAR:
                copies[index].append(best)
                unknown.remove(best)
    _reassign_stand_ins(parts, copies)
    return copies


def _reassign_stand_ins(parts: Sequence[Part], copies: dict[int, list[int]]) -> None:
    """Where an answer's cell is lost, a repeat of another cell under its question is the answer."""
    for lost, part in enumerate(parts):
        if part.role is not Role.ANSWER or lost in copies or lost - 1 not in copies:
            continue
        position = copies[lost - 1][0] + 1
        if part.cell.kind == "code" and position + 1 not in copies.get(lost + 1, []):
            continue
        role = Role.GIVEN if part.cell.kind == "code" else Role.ANSWER
        for index, positions in list(copies.items()):
            is_alike = (parts[index].role, parts[index].cell.kind) == (role, part.cell.kind)
            if is_alike and position in positions[1:]:
                positions.remove(position)
                copies[lost] = [position]


def _fits(cell: Cell, part: Part) -> bool:
    return part.role is Role.ANSWER or _likeness(cell, part) >= SIMILAR_WITH_SAME_ID


def _likeness(cell: Cell, part: Part) -> float:
    """Dice's coefficient on words; or 1 where the student only typed more after the text."""
    if any(len(known) > 40 and cell.words.startswith(known) for known in part.known_words):
        return 1.0
    theirs = set(re.findall(r"\w+", cell.text))
    editions = (set(re.findall(r"\w+", text)) for text in part.known_texts)
    return max(2 * len(theirs & ours) / max(len(theirs) + len(ours), 1) for ours in editions)


def _take_answer(blueprint: Blueprint, found: Match, index: int, positions: list[int]) -> None:
    part, cells = blueprint.parts[index], found.cells
    seen = {"", *part.known_words}
    attempts = []
    for position in positions:
        if cells[position].words in seen:
            found.copies[position] = index
        else:
            seen.add(cells[position].words)
            attempts.append(position)
    if part.cell.kind == "code":
        # Beside a code cell, a raw or markdown version is one that the student switched off.
        attempts = [p for p in attempts if cells[p].kind == "code"] or attempts
    for position in attempts:
        cells[position] = replace(cells[position], kind=part.cell.kind)
    if part.cell.kind == "code":
        # Other versions run where they stand, as cells that the student added.
        binding = [p for p in attempts if cells[p].code.binds & blueprint.exports[index]]
        attempts = (binding or attempts)[:1]
    found.places[index] = (attempts or positions)[0]
    if attempts:
        found.answers[index] = attempts


def _take_given(part: Part, found: Match, index: int, positions: list[int]) -> None:
    cells = found.cells
    best = max(positions, key=lambda position: _likeness(cells[position], part))
    # A locked cell that looks quite different is from an older release.
    if _fits(cells[best], part) or (part.locked and cells[best].grade_id == part.grade_id):
        found.places[index] = best
    for position in positions:
        unedited = cells[position].words in part.known_words
        if position != best and (unedited or cells[position].words == cells[best].words):
            found.copies[position] = index


def _window(blueprint: Blueprint, found: Match, index: int, ends: tuple[Role, ...]) -> list[int]:
    """The added cells between the parts on either side of an answer."""
    before = [found.places[i] for i in range(index) if i in found.places]
    # The question above a lost answer stands in for it.
    questions = [i - 1 for i in blueprint.having(Role.ANSWER) if i not in found.places]
    bounds = sorted({*blueprint.having(*ends), *questions})
    after = [found.places[i] for i in bounds if i > index and i in found.places]
    start = min(before[-1] if before else -1, found.places.get(index, len(found.cells)))
    end = next((position for position in after if position > start), len(found.cells))
    return [position for position in found.added if start < position < end]


def _own_share(blueprint: Blueprint, found: Match, index: int, positions: list[int]) -> list[int]:
    """Leave a cell for each lost answer that follows with no question between."""
    for later, part in enumerate(blueprint.parts[index + 1 :], start=index + 1):
        is_lost = part.role is Role.ANSWER and later not in found.places
        if not is_lost or part.cell.kind != blueprint.parts[index].cell.kind:
            break
        if part.points is not None and len(positions) > 1:
            positions = positions[:-1]
    return positions


def _adopt_code(blueprint: Blueprint, found: Match, index: int) -> None:
    """Take code that was typed somewhere else, if the answer cell itself lacks it."""
    part, cells = blueprint.parts[index], found.cells
    own = analyse(found.answer_text(index))
    finished = [s for s in own.statements if not _is_still_to_do(s, part)]
    wanted = blueprint.exports[index] - {name for s in finished for name in s.binds}
    if index in found.answers and not wanted:
        return
    window = _window(blueprint, found, index, (Role.TEST, Role.ANSWER))
    nearby = [position for position in window if cells[position].kind == "code"]
    adopted = [position for position in nearby if cells[position].code.binds & wanted]
    others = {name for i, names in blueprint.exports.items() if i != index for name in names}
    for name in sorted(wanted - others - blueprint.instructor_names):
        if not any(name in cells[position].code.binds for position in adopted):
            is_blank = index not in found.answers
            whole = [p for p in found.added if is_blank and name in cells[p].code.assigns]
            adopted += whole[-1:] or _typed_into_another_cell(found, index, name)
    is_lost = index not in found.places or part.points is not None
    if not adopted and index not in found.answers and is_lost:
        adopted = [position for position in nearby if not cells[position].code.binds & others]
    if adopted := _own_share(blueprint, found, index, sorted(adopted)):
        place, attempt = found.places.setdefault(index, adopted[0]), found.answers.get(index, [])
        # An answer that is spread over several cells runs whole, and in the student's order.
        span = [place, *(position for position in adopted if position in nearby)]
        between = [p for p in nearby if min(span) < p < max(span)]
        spread = {
            *span[1:],
            *(p for p in between if not cells[p].code.binds & (others - part.code.binds)),
        }
        is_overwriting = own.binds & wanted  # with what is left of the stub
        ordered = [*attempt, *sorted(spread)] if is_overwriting else sorted({*attempt, *spread})
        found.answers[index] = ordered + [p for p in adopted if p not in spread]


def _is_still_to_do(statement: Statement, part: Part) -> bool:
    """An abstract class raises in the reference too, and a half-written one earns some points."""
    if any(s.is_unfinished and s.binds & statement.binds for s in part.code.statements):
        return False
    is_begun = statement.text.startswith("class ") and statement.form not in part.known_forms
    return statement.is_unfinished and not is_begun


def _typed_into_another_cell(found: Match, index: int, name: str) -> list[int]:
    """Cells get merged, and Colab does not lock tests. The definition becomes a cell of its own."""
    earlier = {p for other, positions in found.answers.items() if other < index for p in positions}
    for position, cell in enumerate(found.cells):
        statements = [s for s in cell.code.statements if name in s.binds | s.updates]
        text = "\n".join(statement.text for statement in statements)
        if not text or any(s.is_unfinished for s in statements) or position in found.copies:
            continue
        if name not in statements[0].binds:
            continue
        if position in earlier and not text.startswith(("def ", "class ")):
            text = f"{name} = {name}  # from an earlier answer"
        elif position == found.places.get(index) or not statements[0].is_definition:
            continue
        found.cells.append(Cell("code", text))
        return [len(found.cells) - 1]
    return []


def _adopt_prose(blueprint: Blueprint, found: Match, index: int) -> None:
    if index in found.answers:
        return
    window = _window(blueprint, found, index, tuple(Role))
    if written := [p for p in window if not found.cells[p].code.statements]:
        found.answers[index] = _own_share(blueprint, found, index, written)
        found.places.setdefault(index, written[0])
    elif index - 1 in found.places and blueprint.parts[index - 1].role is Role.PROSE:
        asked = {
            line for text in blueprint.parts[index - 1].known_texts for line in text.split("\n")
        }
        lines = found.cells[found.places[index - 1]].text.split("\n")
        if typed := "\n".join(line for line in lines if line not in asked).strip():
            found.cells.append(Cell("markdown", typed))
            found.answers[index] = [len(found.cells) - 1]


def _adopt_leftovers(blueprint: Blueprint, found: Match) -> None:
    """What may be a missing answer to a question graded by hand goes to a person: never a 0."""
    cells = found.cells
    prose = [position for position in found.added if cells[position].kind != "code"]
    missing = [index for index in blueprint.having(Role.ANSWER) if index not in found.answers]
    for index, nearby in [(i, _window(blueprint, found, i, tuple(Role))) for i in missing]:
        part, shortest = blueprint.parts[index], STRAY_PROSE_WORDS if index in found.places else 1
        if part.cell.kind == "code":
            if nearby and part.points is not None:
                found.answers[index] = nearby
                found.places.setdefault(index, nearby[0])
        elif stray := [p for p in prose if len(cells[p].text.split()) >= shortest]:
            found.answers[index] = stray
        elif nearby:  # a copy, so that the code still runs
            cells.append(Cell("markdown", "\n\n".join(cells[p].text for p in nearby)))
            found.answers[index] = [len(cells) - 1]
