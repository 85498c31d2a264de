"""Ages the pages of a .npy file in place with Augraphy, which has an environment of its own."""

import random
import sys

import augraphy as ag
import cv2
import numpy as np

# Those of Augraphy's effects that suit old print and leave the labels true, with their own defaults.
EFFECTS = [
    (0.5, ag.InkBleed()),
    (0.3, ag.Letterpress()),
    (0.2, ag.InkMottling()),
    (0.2, ag.LowInkRandomLines()),
    (0.2, ag.BleedThrough()),
    (0.3, ag.NoiseTexturize()),
    (0.3, ag.BrightnessTexturize()),
    (0.2, ag.Stains()),
    (0.1, ag.DirtyDrum()),
    (0.1, ag.BadPhotoCopy(noise_type=1)),
    (0.1, ag.LightingGradient()),
    (0.2, ag.DepthSimulatedBlur(blur_iteration_range=(1, 1))),
    (0.3, ag.SubtleNoise()),
    (0.3, ag.Gamma()),
    (0.3, ag.Jpeg()),
]


def main() -> None:
    random.seed(0)
    np.random.seed(0)
    cv2.setRNGSeed(0)
    cv2.setNumThreads(1)
    for page in np.load(sys.argv[1], mmap_mode="r+"):
        aged = np.array(page)
        for probability, effect in EFFECTS:
            if random.random() < probability:
                aged = effect(aged)
        page[:] = aged if aged.ndim == 2 else cv2.cvtColor(aged, cv2.COLOR_BGR2GRAY)


if __name__ == "__main__":
    main()
