package cli

import (
	"os"

	"golang.org/x/term"

	"foxing/datasets"
	"foxing/datasets/store"
	"foxing/pipeline"
)

// maxWorkers is above the CPU count of any one machine; more is a slip that would exhaust memory.
const maxWorkers = 4096

// CheckWorkers refuses a value of --workers that cannot be meant.
func CheckWorkers(workers int) error {
	if workers < 0 || workers > maxWorkers {
		return Usagef("--workers is %d; it must be from 1 to %d", workers, maxWorkers)
	}
	return nil
}

// OutputFlags are the flags of every command that makes a dataset. Embed them with `embed:""`.
type OutputFlags struct {
	Out       string        `group:"Output" short:"o" placeholder:"DIR|-" bucket:"" help:"The dataset's folder, which may be in s3:// or gs://, or - for an Arrow stream on stdout, which is the default when stdout is a pipe."`
	Format    string        `group:"Output" placeholder:"NAME" help:"The format of a folder's shards: parquet (the default), arrow, webdataset (tar files) or files (PNG and JSON side by side)."`
	SmallPNG  bool          `group:"Output" name:"small-png" help:"Compress images harder. Pages of phd take half the space, and four times as long."`
	Channels  int           `group:"Output" placeholder:"1|3" help:"1 for grey images, 3 for RGB (default: 3)."`
	Seed      uint64        `group:"Output" placeholder:"N" help:"Seed of all random choices (default: 0)."`
	Workers   int           `group:"Output" placeholder:"N" help:"Parallel workers (default: the CPUs available). Never changes the output."`
	ShardSize int64         `group:"Output" placeholder:"N" help:"Input units (pages, files, rows or contexts) per shard."`
	Part      pipeline.Part `group:"Output" placeholder:"I/N" help:"Do only part I (from 0) of N. The N parts together are exactly the single run."`
	Overwrite bool          `group:"Output" help:"Delete the dataset that Foxing wrote in the folder, and start afresh. Other files stay."`
	Quiet     bool          `group:"Output" short:"q" help:"Show no progress and no summary."`
}

// Output checks the flags and returns what they mean. Call it before any slow work.
func (f *OutputFlags) Output() (datasets.Output, error) {
	out := datasets.Output{
		Folder: f.Out, Format: store.Format(f.Format), SmallPNG: f.SmallPNG, Overwrite: f.Overwrite,
		Channels: f.Channels, Seed: f.Seed, Workers: f.Workers, ShardSize: f.ShardSize, Part: f.Part,
		Warnings: os.Stderr,
	}
	if !f.Quiet {
		out.Progress = os.Stderr
	}
	if f.Out == "-" || f.Out == "" && stdoutIs(os.ModeNamedPipe|os.ModeSocket) {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return out, Usagef("--out - writes binary data: pipe it into a program, or name a folder")
		}
		out.Folder, out.Stream = "", os.Stdout
	}
	if err := CheckWorkers(f.Workers); err != nil {
		return out, err
	}
	if err := out.Check(); err != nil {
		return out, usageError{err}
	}
	return out, nil
}

func stdoutIs(kinds os.FileMode) bool {
	info, err := os.Stdout.Stat()
	return err == nil && info.Mode()&kinds != 0
}
