package parquetfile_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"foxing/internal/parquetfile"
	"foxing/internal/testenv"
)

func twoRows() []byte {
	var file bytes.Buffer
	if err := parquet.Write(&file, []struct{ Text, Label string }{{"Lost", "a"}, {"Found", "b"}}); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func open(data []byte) (*parquet.File, error) {
	return parquetfile.Open(bytes.NewReader(data), int64(len(data)))
}

func ExampleOpen() {
	data := twoRows()
	file := testenv.Must(parquetfile.Open(bytes.NewReader(data), int64(len(data))))
	fmt.Println(file.NumRows(), parquetfile.Columns(file))
	// Output: 2 [Text Label]
}

func TestCountsThatDisagreeAreRefused(t *testing.T) {
	data := twoRows()
	metadata := testenv.Must(open(data)).Metadata()
	metadata.RowGroups[0].NumRows = 1 << 40
	footer := testenv.Must(thrift.Marshal(new(thrift.CompactProtocol), metadata))
	data = binary.LittleEndian.AppendUint32(append(data, footer...), uint32(len(footer)))
	_, err := open(append(data, "PAR1"...))
	testenv.WantError(t, err, "not a whole Parquet file: its footer gives 2 rows")
}

func TestOnlyALibrarysPanicIsDamage(t *testing.T) {
	guarded := func(work func()) (escaped any, err error) {
		defer func() { escaped = recover() }()
		func() {
			defer parquetfile.ReportDamage(&err)
			work()
		}()
		return nil, err
	}
	_, err := guarded(func() { parquet.Int32Type.NewPage(0, 9, parquet.Int32Type.NewValues(nil, nil)) })
	testenv.WantError(t, err, "the data is damaged")
	for _, fault := range []func(){func() { panic("ours") }, func() { _ = bytes.Repeat([]byte("x"), -len(t.Name())) }} {
		if escaped, err := guarded(fault); err != nil || escaped == nil {
			t.Errorf("a fault of Foxing's gave the error %v", err)
		}
	}
}
