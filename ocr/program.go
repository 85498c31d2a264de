package ocr

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// program is one tesseract process that is handed the name of one image after another, so that
// the language models are loaded once.
type program struct {
	command *exec.Cmd
	names   io.WriteCloser
	output  *bufio.Reader
	log     tail
	file    string
}

func describeProgram(ctx context.Context) (version string, languages []string, err error) {
	if _, err := exec.LookPath("tesseract"); err != nil {
		return "", nil, errors.New("the tesseract program is not installed; " +
			"install it with `apt install tesseract-ocr`, `brew install tesseract` or `conda install -c conda-forge tesseract`")
	}
	var after [2]string
	for i, flag := range []string{"--version", "--list-langs"} {
		out, err := exec.CommandContext(ctx, "tesseract", flag).Output()
		if err != nil {
			return "", nil, fmt.Errorf("tesseract %s: %w", flag, err)
		}
		first, rest, _ := strings.Cut(string(out), "\n")
		after[i] = rest
		if i == 0 {
			version = strings.TrimSpace(strings.TrimPrefix(first, "tesseract"))
		}
	}
	return version, strings.Fields(after[1]), nil
}

func startProgram(options Options) (engine, error) {
	file, err := os.CreateTemp("", "foxing-ocr-*.pnm")
	if err != nil {
		return nil, err
	}
	p := &program{file: file.Name()}
	//nolint:noctx // It outlives any one call; recognise and close end it.
	p.command = exec.Command("tesseract", "stdin", "stdout", "-l", strings.Join(options.Languages, "+"),
		"--psm", strconv.Itoa(options.segmentation()), "-c", "stream_filelist=1", "-c", "tessedit_create_hocr=1")
	// Workers already fill the cores, and Tesseract's own threads would spin against them.
	p.command.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	p.command.Stderr = &p.log
	names, namesErr := p.command.StdinPipe()
	output, outputErr := p.command.StdoutPipe()
	if err = errors.Join(file.Close(), namesErr, outputErr); err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting tesseract: %w", err), os.Remove(p.file))
	}
	p.names, p.output = names, bufio.NewReader(output)
	return p, nil
}

func (p *program) recognise(ctx context.Context, pnm []byte) (string, error) {
	if err := os.WriteFile(p.file, pnm, 0o600); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, p.kill)()
	_, err := fmt.Fprintln(p.names, p.file)
	var hocr strings.Builder
	for err == nil {
		var line string
		line, err = p.output.ReadString('\n')
		if hocr.Len() > 0 || strings.HasPrefix(line, "  <div class='ocr_page'") {
			hocr.WriteString(line)
		}
		if strings.TrimRight(line, "\r\n") == "  </div>" { // only a page ends at this depth
			return hocr.String(), nil
		}
	}
	p.kill()
	return "", fmt.Errorf("tesseract stopped (%w): %s", errors.Join(p.command.Wait(), err), strings.TrimSpace(string(p.log)))
}

func (p *program) kill() { _ = p.command.Process.Kill() } // it may have ended already

func (p *program) close() error {
	p.kill()
	_ = p.command.Wait() // reports the kill
	return os.Remove(p.file)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(text []byte) (int, error) {
	const keep = 400
	*t = append(*t, text...)
	*t = (*t)[max(len(*t)-keep, 0):]
	return len(text), nil
}
