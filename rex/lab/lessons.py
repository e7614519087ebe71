"""The lessons of the lab, one for each property of the orientation instrument."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    """A comparison of two set-ups of the lab.

    Attributes
    ----------
    title : str
    before, after : dict of str to str
        The two set-ups, as the parameters of the lab's address.
    text : str
        What the comparison shows.
    task : str
        Something for the student to try.
    """

    title: str
    before: dict[str, str]
    after: dict[str, str]
    text: str
    task: str


LESSONS = {
    "raster": Lesson(
        title="Pixels favour some directions",
        before={"shape": "circles"},
        after={"shape": "circles", "raster": "on"},
        text=(
            "A circle runs in every direction equally, so its profile should be flat. Read from "
            "whole pixels, it has peaks along the grid. Rex places the contour between pixels, "
            "which removes them."
        ),
        task=(
            "Turn “Whole pixels” off and on. Then rotate: the peaks stay with the grid, not the "
            "circles."
        ),
    ),
    "rotation": Lesson(
        title="Rotation shifts the profile",
        before={"shape": "writing"},
        after={"shape": "writing", "rotate": "25"},
        text=(
            "Turn the paper, and every stroke turns by the same angle. The profile slides along "
            "and keeps its form. So a crooked scan can be put right, and Rex levels each page "
            "before it measures."
        ),
        task="Move Rotate, and watch the peak. Which descriptor hardly changes?",
    ),
    "scrambling": Lesson(
        title="Scrambling changes nothing",
        before={"shape": "writing"},
        after={"shape": "writing", "scramble": "on"},
        text=(
            "Orientation is measured on the spot. Shuffle the letters, and the text is lost, but "
            "the profile is the same. That is why two different texts in one hand can be compared."
        ),
        task="Turn Scramble off and on. Can you find any change in the curve?",
    ),
    "localisation": Lesson(
        title="The profile does not say where",
        before={"shape": "one-line"},
        after={"shape": "scattered"},
        text=(
            "On one side a whole line leans, as if another scribe had taken over. On the other, a "
            "stroke leans here and there. Both have the same two peaks."
        ),
        task="Open a real page, and drag across a peak of its profile to light up those strokes.",
    ),
    "half-turn": Lesson(
        title="Upside down looks the same",
        before={"shape": "arches"},
        after={"shape": "arches", "rotate": "180"},
        text=(
            "A direction has no arrow, so a half turn changes none. Arches become garlands, which "
            "an examiner tells apart at once, and the profile cannot."
        ),
        task="Rotate back to 0°. At which angle do the two curves differ most?",
    ),
    "neighbourhood": Lesson(
        title="Lines can pass for circles",
        before={"shape": "circles"},
        after={"shape": "all-ways"},
        text=(
            "The instrument knows nothing of what lies next to a stroke. Straight strokes in all "
            "directions are as round to it as circles, without a single curve."
        ),
        task="Compare the two values of roundness. What would tell these two apart?",
    ),
    "additivity": Lesson(
        title="Shapes add up",
        before={"shape": "zigzags"},
        after={"shape": "zigzags", "add": "circles"},
        text=(
            "The profile of two things together is the mean of their profiles, each weighted by "
            "its length. Circles raise the floor, and the peaks sink by as much."
        ),
        task="Add other shapes. Try to build the profile of writing out of two of them.",
    ),
    "shear": Lesson(
        title="Slant costs roundness",
        before={"shape": "writing"},
        after={"shape": "writing", "shear": "40"},
        text=(
            "Slanting is a shear. It squeezes many directions into few, so the peak narrows, and "
            "the same letters become less round. Slanted hands are measured as more angular partly "
            "for this reason."
        ),
        task="Move Shear both ways. Where is the writing roundest?",
    ),
}
