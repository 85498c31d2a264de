package png

import "foxing/page"

var DecodeForeign = decodeForeign

func DecodeOwn(data []byte, into *page.Image) bool { return new(decoder).decodeOwn(data, into) }
