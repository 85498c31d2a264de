package device

import _ "foxing/trainer/internal/device/internal/sme" // for what it does as the program starts
