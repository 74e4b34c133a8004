//! The names and colours of the states that a suffix adds. The colours are the customary ones.

use super::suffix::Suffix;

impl Suffix {
    pub(super) fn state_names(self) -> &'static [&'static str] {
        match self {
            Self::History => &SUPER_NAMES[..7],
            Self::Super => &SUPER_NAMES,
            Self::Investigator => &INVESTIGATOR_NAMES,
        }
    }

    pub(super) fn colours(self) -> &'static [[u8; 3]] {
        match self {
            Self::History => &HISTORY_COLOURS,
            Self::Super => &SUPER_COLOURS,
            Self::Investigator => &INVESTIGATOR_COLOURS,
        }
    }
}

const SUPER_NAMES: [&str; 26] = [
    "dead",
    "alive",
    "once alive",
    "marked alive",
    "marked dead",
    "alive from the start",
    "boundary",
    "trail stop, alive",
    "trail stop, dead",
    "alive with trail 2",
    "trail 2",
    "alive with trail 3",
    "trail 3",
    "alive without trail 1",
    "vanishing label",
    "alive without trail 2",
    "removable label",
    "alive without trail 3",
    "cycling label 1",
    "alive without trail 4",
    "cycling label 2",
    "alive without trail 5",
    "cycling label 3",
    "alive without trail 6",
    "hidden label",
    "alive without trail 7",
];

const INVESTIGATOR_NAMES: [&str; 21] = [
    "dead",
    "alive",
    "live killer",
    "dead killer",
    "always alive",
    "always dead",
    "blinking live killer",
    "blinking dead killer",
    "live egg",
    "dead egg",
    "blinking alive",
    "blinking dead",
    "blinking live egg",
    "blinking dead egg",
    "inverter",
    "catalyst",
    "killing catalyst",
    "alive for births",
    "alive for survival",
    "blinking, alive for births",
    "blinking, alive for survival",
];

const HISTORY_COLOURS: [[u8; 3]; 7] = [
    [0, 0, 0],
    [0, 255, 0],
    [0, 0, 128],
    [216, 255, 216],
    [255, 0, 0],
    [255, 255, 0],
    [96, 96, 96],
];

const SUPER_COLOURS: [[u8; 3]; 26] = [
    [0, 0, 0],
    [0, 255, 0],
    [0, 0, 160],
    [255, 216, 255],
    [255, 0, 0],
    [255, 255, 0],
    [96, 96, 96],
    [255, 105, 180],
    [128, 0, 128],
    [0, 191, 255],
    [0, 64, 128],
    [64, 224, 208],
    [0, 128, 64],
    [255, 255, 255],
    [255, 99, 71],
    [250, 128, 114],
    [219, 112, 147],
    [255, 165, 0],
    [245, 222, 179],
    [0, 255, 255],
    [192, 192, 192],
    [192, 255, 128],
    [255, 182, 193],
    [0, 255, 127],
    [1, 1, 1],
    [255, 0, 127],
];

const INVESTIGATOR_COLOURS: [[u8; 3]; 21] = [
    [0, 0, 0],
    [0, 236, 91],
    [0, 192, 254],
    [254, 0, 0],
    [254, 254, 254],
    [75, 75, 75],
    [239, 41, 254],
    [64, 0, 128],
    [254, 230, 0],
    [150, 128, 0],
    [130, 200, 0],
    [0, 120, 40],
    [254, 140, 0],
    [140, 70, 0],
    [0, 0, 254],
    [192, 192, 192],
    [128, 128, 128],
    [254, 112, 140],
    [174, 0, 168],
    [0, 152, 127],
    [0, 73, 59],
];
