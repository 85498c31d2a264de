package device

import _ "foxing/trainer/device/internal/sme" // for what it does as the program starts
