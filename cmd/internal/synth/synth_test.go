package synth

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"foxing/internal/testenv"
)

// asProgram makes the test binary act as synth, so that exit statuses, pipes and signals are real.
const asProgram = "FOXING_TEST_AS_SYNTH"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		Program().Main(os.Args[1:])
	}
	if err := os.Setenv(asProgram, "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var self, _ = os.Executable()

// execute runs a command, checks its status, and returns what it wrote.
func execute(t *testing.T, status int, program string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, messages strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdout, command.Stderr = &out, &messages
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, not status %d\n%s", args, err, status, &messages)
	}
	return out.String(), messages.String()
}

func files(t *testing.T, pattern string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	testenv.Check(t, err)
	found := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		testenv.Check(t, err)
		found[filepath.Base(path)] = string(data)
	}
	return found
}

func shards(t *testing.T, program string, args ...string) map[string]string {
	t.Helper()
	folder := t.TempDir()
	execute(t, 0, program, append([]string{"generate", "--recipe=phd", "--shard-size=150", "--validation=0.2", "--out", folder}, args...)...)
	return files(t, folder+"/*.parquet")
}

func TestBytesDependOnTheFlagsAlone(t *testing.T) {
	want := shards(t, self, "--count=400", "--workers=1")
	if len(want) != 6 {
		t.Fatalf("got %d files", len(want))
	}
	if !maps.Equal(shards(t, self, "--count=400", "--workers=5"), want) {
		t.Error("five workers differ from one")
	}
	if shards(t, self, "--start=150", "--count=150")["train-00001.parquet"] != want["train-00001.parquet"] {
		t.Error("--start does not give the same pages")
	}
	if shards(t, self, "--count=150", "--seed=1")["train-00000.parquet"] == want["train-00000.parquet"] {
		t.Error("--seed changes nothing")
	}
	stream, _ := execute(t, 0, self, "generate", "--count=100", "--workers=1")
	if other, _ := execute(t, 0, self, "generate", "--count=100", "--workers=5"); other != stream {
		t.Error("five workers stream other bytes than one")
	}

	t.Run("without assembly", func(t *testing.T) {
		t.Setenv("GODEBUG", "cpu.avx2=off")
		if !maps.Equal(shards(t, self, "--count=400"), want) {
			t.Error("the shards differ")
		}
		if other, _ := execute(t, 0, self, "generate", "--count=100"); other != stream {
			t.Error("the stream differs")
		}
	})
}

// wantOneMessage also checks that the folder holds no shard, whole or in the making.
func wantOneMessage(t *testing.T, message, folder string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) || strings.Count(message, "\n") != 1 {
			t.Errorf("got %q; want one line with %q", message, part)
		}
	}
	if len(files(t, folder+"/*.parquet"))+len(files(t, folder+"/.foxing/*.draft")) > 0 {
		t.Errorf("%q left a shard behind", message)
	}
}

func TestBadInputGivesOneMessage(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"empty.txt": "\n \n", "broken.ttf": "\x00\x01\x00\x00 and no more", "typo.yaml": "typesetting:\n  justfy: false\n",
	} {
		testenv.Check(t, os.WriteFile(name, []byte(text), 0o666))
	}
	for _, c := range []struct {
		flag   string
		status int
		parts  []string
	}{
		{"--text=empty.txt", 1, []string{"empty.txt"}},
		{"--text=absent.txt", 1, []string{"absent.txt"}},
		{"--fonts=broken.ttf", 1, []string{"broken.ttf"}},
		{"--recipe=typo.yaml", 1, []string{"typo.yaml", "line 2", "justfy", "justify"}},
		{"--start=9223372036854775800", 1, []string{"--start"}},
		{"--count=0", 2, []string{"--count"}},
		{"--part=4/4", 2, []string{"--part"}},
		{"--channels=2", 2, []string{"--channels"}},
		{"--format=csv", 2, []string{"--format"}},
		{"--validation=5", 2, []string{"--validation"}},
		{"--cont=5", 2, []string{"--count"}},
	} {
		_, message := execute(t, c.status, self, "generate", "--out=pages", c.flag)
		wantOneMessage(t, message, "pages", c.parts...)
	}
}

func TestAFullDiskGivesOneMessage(t *testing.T) {
	t.Run("file size limit", func(t *testing.T) {
		folder := t.TempDir()
		_, message := execute(t, 1, "sh", "-c", `ulimit -f 2000 && exec "$0" generate --out "$1"`, self, folder)
		wantOneMessage(t, message, folder, "train-00000.parquet", "file too large")
	})
	t.Run("small file system", func(t *testing.T) {
		// The mount lives in a namespace of its own, and goes with the shell.
		private, mount := []string{"--map-root-user", "--mount", "sh", "-c"}, `mount -t tmpfs -o size=10m tmpfs "$1"`
		folder := t.TempDir()
		if exec.Command("unshare", append(private, mount, self, folder)...).Run() != nil {
			t.Skip("cannot mount a small file system here")
		}
		script := mount + ` && { "$0" generate --shard-size 100 --out "$1"; status=$?; cd "$1"; find . -type f | sort; exit $status; }`
		left, message := execute(t, 1, "unshare", append(private, script, self, folder)...)
		wantOneMessage(t, message, folder, "train-00001.parquet", "no space left on device")
		if left != "./.foxing/manifest.json\n./.foxing/probes.json\n./.foxing/receipts/00000.json\n./train-00000.parquet\n" {
			t.Errorf("it left:\n%s", left)
		}
	})
}

func TestAClosedPipeEndsTheRunQuietly(t *testing.T) {
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), self, "generate")
	command.Stderr = &messages
	pipe, err := command.StdoutPipe()
	testenv.Check(t, errors.Join(err, command.Start()))
	_, err = io.CopyN(io.Discard, pipe, 1<<20)
	testenv.Check(t, errors.Join(err, pipe.Close(), command.Wait()))
	if messages.Len() > 0 {
		t.Errorf("it said: %s", &messages)
	}
}

func TestAStoppedRunResumesToTheSameBytes(t *testing.T) {
	want := shards(t, self, "--count=1500")
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		folder := t.TempDir()
		args := []string{"generate", "--recipe=phd", "--shard-size=150", "--validation=0.2", "--count=1500", "--out", folder}
		command := exec.CommandContext(t.Context(), self, append(args, "--workers=1")...)
		testenv.Check(t, command.Start())
		for deadline := time.Now().Add(time.Minute); len(files(t, folder+"/.foxing/receipts/*")) == 0 && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		testenv.Check(t, command.Process.Signal(signal))
		_ = command.Wait() // it fails, unless it was quicker than the signal
		for name, data := range files(t, folder+"/*.parquet") {
			if data != want[name] {
				t.Errorf("%v left half of %s", signal, name)
			}
		}
		_, message := execute(t, 0, self, args...)
		if !strings.Contains(message, "kept") || !maps.Equal(files(t, folder+"/*.parquet"), want) {
			t.Errorf("after %v the run kept nothing, or made other bytes: %s", signal, message)
		}
		execute(t, 0, self, "verify", folder)
	}
}

func TestPreviewShowsTheSamePagesFromAnySource(t *testing.T) {
	t.Chdir(t.TempDir())
	recipe, _ := execute(t, 0, self, "recipe", "show", "newsprint")
	testenv.Check(t, os.WriteFile("mine.yaml", []byte(recipe), 0o666))
	execute(t, 0, self, "generate", "--count=120", "--shard-size=100", "--out=parquet")
	execute(t, 0, self, "generate", "--count=120", "--shard-size=100", "--out=arrow", "--format=arrow")
	for i, source := range []string{"--recipe=newsprint", "--recipe=mine.yaml", "parquet", "arrow"} {
		execute(t, 0, self, "preview", source, "--labels", "--start=98", "--count=4", fmt.Sprintf("--out=%d.png", i))
	}
	sheets := files(t, "*.png")
	for name, sheet := range sheets {
		if sheet != sheets["0.png"] {
			t.Errorf("%s differs", name)
		}
	}
}

func TestEveryHelpHasExamples(t *testing.T) {
	for _, command := range []string{"", "generate", "preview", "recipe", "recipe list", "recipe show", "verify"} {
		if help, _ := execute(t, 0, self, append(strings.Fields(command), "--help")...); !strings.Contains(help, "Examples:") {
			t.Errorf("synth %s --help has none", command)
		}
	}
}
