package shard

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"foxing/internal/testenv"
)

func newPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	testenv.Check(t, err)
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func writeInPieces(w flushWriter, data []byte) (err error) {
	for random := rand.New(rand.NewPCG(1, 2)); len(data) > 0 && err == nil; {
		n := min(random.IntN(1<<random.IntN(23)), len(data))
		if _, err = w.Write(data[:n]); err == nil && n%2 == 0 {
			err = w.Flush()
		}
		data = data[n:]
	}
	return errors.Join(err, w.Flush())
}

// A reader that splices, as pv does, still holds the writer's memory long after it left the pipe.
func TestAPipeKeepsWhatItsReaderHoldsBack(t *testing.T) {
	r, w := newPipe(t)
	heldOut, held := newPipe(t)
	want, failed, writer := noise(5*hugePage), make(chan error), newPipeWriter(w)
	go func() { failed <- errors.Join(writeInPieces(writer, want), w.Close()) }()

	_, err := unix.Splice(int(r.Fd()), nil, int(held.Fd()), nil, 16<<10, 0)
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Splice(int(r.Fd()), nil, int(held.Fd()), nil, 16<<10, 0)
	}
	testenv.Check(t, errors.Join(err, held.Close()))
	rest, err := io.ReadAll(r)
	testenv.Check(t, errors.Join(err, <-failed))
	if got, _ := io.ReadAll(heldOut); !bytes.Equal(append(got, rest...), want) {
		t.Error("other bytes came out than went in")
	}
}

func TestAPipeTakesPlainWritesWhereSplicingFails(t *testing.T) {
	r, w := newPipe(t)
	want, failed, writer := noise(3*hugePage), make(chan error), newPipeWriter(w)
	writer.(*pipeWriter).flags = -1
	go func() { failed <- errors.Join(writeInPieces(writer, want), w.Close()) }()
	got, err := io.ReadAll(r)
	if testenv.Check(t, errors.Join(err, <-failed)); !bytes.Equal(got, want) {
		t.Error("other bytes came out than went in")
	}
}

func TestAPipeReportsThatItsReaderLeft(t *testing.T) {
	r, w := newPipe(t)
	testenv.Check(t, r.Close())
	if err := writeInPieces(newPipeWriter(w), noise(hugePage+1)); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %v", err)
	}
}
