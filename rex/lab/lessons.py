"""One lesson to each property of the orientation instrument. Each compares two set-ups."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    title: str
    before: dict[str, str]  # the lab's parameters
    after: dict[str, str]
    text: str
    task: str


LESSONS = {
    "raster": Lesson(
        "Pixels favour some directions",
        {"shape": "circles"},
        {"shape": "circles", "raster": "on"},
        "A circle runs in every direction equally, so its profile should be flat. Read from "
        "whole pixels, it has peaks along the grid. Rex places the contour between pixels, which "
        "removes them.",
        "Turn “Whole pixels” off and on. Then rotate: the peaks stay with the grid, not the "
        "circles.",
    ),
    "rotation": Lesson(
        "Rotation shifts the profile",
        {"shape": "writing"},
        {"shape": "writing", "rotate": "25"},
        "Turn the paper, and every stroke turns by the same angle. The profile slides along and "
        "keeps its form. So a crooked scan can be put right, and Rex levels each page before it "
        "measures.",
        "Move Rotate, and watch the peak. Which descriptor hardly changes?",
    ),
    "scrambling": Lesson(
        "Scrambling changes nothing",
        {"shape": "writing"},
        {"shape": "writing", "scramble": "on"},
        "Orientation is measured on the spot. Shuffle the letters, and the text is lost, but the "
        "profile is the same. That is why two different texts in one hand can be compared.",
        "Turn Scramble off and on. Can you find any change in the curve?",
    ),
    "localisation": Lesson(
        "The profile does not say where",
        {"shape": "one-line"},
        {"shape": "scattered"},
        "On one side a whole line leans, as if another scribe had taken over. On the other, a "
        "stroke leans here and there. Both have the same two peaks.",
        "Open a real page, and drag across a peak of its profile to light up those strokes.",
    ),
    "half-turn": Lesson(
        "Upside down looks the same",
        {"shape": "arches"},
        {"shape": "arches", "rotate": "180"},
        "A direction has no arrow, so a half turn changes none. Arches become garlands, which an "
        "examiner tells apart at once, and the profile cannot.",
        "Rotate back to 0°. At which angle do the two curves differ most?",
    ),
    "neighbourhood": Lesson(
        "Lines can pass for circles",
        {"shape": "circles"},
        {"shape": "all-ways"},
        "The instrument knows nothing of what lies next to a stroke. Straight strokes in all "
        "directions are as round to it as circles, without a single curve.",
        "Compare the two values of roundness. What would tell these two apart?",
    ),
    "additivity": Lesson(
        "Shapes add up",
        {"shape": "zigzags"},
        {"shape": "zigzags", "add": "circles"},
        "The profile of two things together is the mean of their profiles, each weighted by its "
        "length. Circles raise the floor, and the peaks sink by as much.",
        "Add other shapes. Try to build the profile of writing out of two of them.",
    ),
    "shear": Lesson(
        "Slant costs roundness",
        {"shape": "writing"},
        {"shape": "writing", "shear": "40"},
        "Slanting is a shear. It squeezes many directions into few, so the peak narrows, and the "
        "same letters become less round. Slanted hands are measured as more angular partly for "
        "this reason.",
        "Move Shear both ways. Where is the writing roundest?",
    ),
}
