package report

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// EventsName is the file that TensorBoard reads. It takes any whose name has "tfevents" in it.
const EventsName = "events.out.tfevents.foxing"

// The numbers of fields in TensorBoard's event.proto and summary.proto.
const (
	eventTime, eventStep, eventVersion, eventSummary = 1, 2, 3, 5
	summaryValue, valueTag, valueNumber              = 1, 1, 2
)

func appendBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}

// firstEvent begins a file.
func firstEvent() []byte { return framed(appendBytes(nil, eventVersion, []byte("brain.Event:2"))) }

// eventOf says what a line of metrics.jsonl does. So the file can always be made again from those.
func eventOf(line []byte) []byte {
	var figures map[string]*float64
	_ = json.Unmarshal(line, &figures) // what is no number is left out
	var event, summary []byte
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		switch figure := figures[name]; {
		case figure == nil:
		case name == "time":
			event = protowire.AppendFixed64(protowire.AppendTag(event, eventTime, protowire.Fixed64Type), math.Float64bits(*figure))
		case name == "step":
			event = protowire.AppendVarint(protowire.AppendTag(event, eventStep, protowire.VarintType), uint64(*figure))
		default:
			tag := "train/" + name
			if score, ok := strings.CutPrefix(name, validationPrefix); ok {
				tag = "validation/" + score
			}
			value := protowire.AppendTag(appendBytes(nil, valueTag, []byte(tag)), valueNumber, protowire.Fixed32Type)
			summary = appendBytes(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(*figure))))
		}
	}
	return framed(appendBytes(event, eventSummary, summary))
}

// framed makes a TFRecord: the length and the data, each followed by its masked checksum.
func framed(data []byte) (record []byte) {
	const mask = 0xa282ead8
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(data))), data} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		record = binary.LittleEndian.AppendUint32(append(record, part...), bits.RotateLeft32(sum, -15)+mask)
	}
	return record
}
