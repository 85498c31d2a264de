// Package arrowstream opens Arrow IPC streams that may be damaged, for every reader of them.
package arrowstream

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"foxing/internal/parquetfile"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

const (
	maxHeaderBytes = 64 << 20 // the manifest of a corpus of half a million files
	maxBatchBytes  = 1 << 30  // one RGB page of the largest size
	maxFieldDepth  = 32
)

// The places of members in the tables of Arrow's Message.fbs and Schema.fbs, and values of their unions.
const (
	messageKind, messageHeader, messageMetadata                         = 1, 2, 4
	schemaFields, schemaMetadata                                        = 1, 2
	fieldName, fieldType, fieldDictionary, fieldChildren, fieldMetadata = 0, 2, 4, 5, 6
	metadataKey, metadataValue                                          = 0, 1

	schemaMessage, batchMessage = 1, 3
	unionType, firstViewType    = 14, 23
)

var errHeader = errors.New("the data is damaged, or has a column of dictionaries, unions or views")

// checkedMessages looks at each message's header before arrow-go does, which allocates whatever
// the counts in it ask for. Running out of memory is not an error that a program can handle.
type checkedMessages struct {
	ipc.MessageReader
	source io.Reader
	header bytes.Buffer
}

// NewReader reads a stream's schema. The memory of each record batch serves for the next.
func NewReader(source io.Reader) (*ipc.Reader, error) {
	c := &checkedMessages{source: source}
	options := []ipc.Option{ipc.WithAllocator(new(recycler)), ipc.WithBodySizeLimit(maxBatchBytes)}
	c.MessageReader = ipc.NewMessageReader(c, options...)
	return ipc.NewReaderFromMessageReader(c, options...)
}

// Read gives arrow-go the header that was checked, and then the body.
func (c *checkedMessages) Read(p []byte) (int, error) {
	if c.header.Len() > 0 {
		return c.header.Read(p)
	}
	return c.source.Read(p)
}

func (c *checkedMessages) Message() (_ *ipc.Message, err error) {
	const prefix, marker = 8, 0xffffffff // a marker, and the size of the header
	defer parquetfile.ReportDamage(&err)
	c.header.Reset()
	if _, err := io.CopyN(&c.header, c.source, prefix); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(c.header.Bytes()[4:])
	if binary.LittleEndian.Uint32(c.header.Bytes()) != marker || size > maxHeaderBytes {
		return nil, errHeader
	}
	if _, err := io.CopyN(&c.header, c.source, int64(size)); err != nil {
		return nil, err
	}
	if size > 0 && !soundHeader(c.header.Bytes()[prefix:]) { // the end marker has none
		return nil, errHeader
	}
	return c.MessageReader.Message()
}

// headerWalk charges every table and string to the header's size, so that neither a false count
// nor tables that point to each other can stand for more than is there.
type headerWalk struct{ left int }

func soundHeader(data []byte) bool {
	w := &headerWalk{len(data)}
	message := flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}
	if !w.metadata(message, messageMetadata) {
		return false
	}
	kind := message.GetByteSlot(slot(messageKind), 0)
	if kind != schemaMessage {
		return kind == batchMessage
	}
	var schema flatbuffers.Table
	message.Union(&schema, offset(message, messageHeader))
	return w.metadata(schema, schemaMetadata) && w.fields(schema, schemaFields, 0)
}

func slot(member int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*member) }

// offset is 0 for a member that is absent.
func offset(table flatbuffers.Table, member int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(table.Offset(slot(member)))
}

// charge returns the length of a string or a list, and whether there is room for it.
func (w *headerWalk) charge(table flatbuffers.Table, member, bytesEach int) (length int, ok bool) {
	if at := offset(table, member); at != 0 {
		length = table.VectorLen(at)
	}
	w.left -= length * bytesEach
	return length, w.left >= 0
}

func (w *headerWalk) text(table flatbuffers.Table, member int) bool {
	_, ok := w.charge(table, member, 1)
	return ok
}

func (w *headerWalk) each(table flatbuffers.Table, member int, sound func(flatbuffers.Table) bool) bool {
	length, ok := w.charge(table, member, flatbuffers.SizeUOffsetT)
	for i := 0; i < length && ok; i++ {
		at := table.Vector(offset(table, member)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
		ok = sound(flatbuffers.Table{Bytes: table.Bytes, Pos: table.Indirect(at)})
	}
	return ok
}

func (w *headerWalk) metadata(table flatbuffers.Table, member int) bool {
	return w.each(table, member, func(pair flatbuffers.Table) bool { return w.text(pair, metadataKey) && w.text(pair, metadataValue) })
}

// fields also refuses unions, views and dictionaries, which have counts of their own.
func (w *headerWalk) fields(table flatbuffers.Table, member, depth int) bool {
	return depth <= maxFieldDepth && w.each(table, member, func(f flatbuffers.Table) bool {
		kind := f.GetByteSlot(slot(fieldType), 0)
		return kind != unionType && kind < firstViewType && offset(f, fieldDictionary) == 0 &&
			w.text(f, fieldName) && w.metadata(f, fieldMetadata) && w.fields(f, fieldChildren, depth+1)
	})
}

// recycler lends the last freed batch's memory to the next, which would otherwise be megabytes of
// garbage every few rows.
type recycler struct{ free []byte }

func (r *recycler) Allocate(size int) []byte {
	if size < 0 || size > maxBatchBytes {
		panic("a buffer has an impossible size") // an allocator has no other way to refuse
	}
	buffer := r.free
	if cap(buffer) < size {
		return make([]byte, size, size+size/8) // labels make batches differ a little
	}
	r.free = nil
	return buffer[:size]
}

func (r *recycler) Reallocate(size int, old []byte) []byte {
	buffer := r.Allocate(size)
	copy(buffer, old)
	return buffer
}

func (r *recycler) Free(buffer []byte) {
	if cap(buffer) > cap(r.free) {
		r.free = buffer
	}
}
