package ocr

import (
	"bufio"
	"bytes"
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

// arguments have Tesseract read from its standard input and write hOCR.
func arguments(options Options, more ...string) []string {
	return append([]string{
		"stdin", "stdout", "-l", strings.Join(options.Languages, "+"),
		"--psm", strconv.Itoa(options.segmentation()), "-c", "tessedit_create_hocr=1",
	}, more...)
}

// oneThread is Tesseract's environment. Workers already fill the cores, and its own threads would spin against them.
func oneThread() []string { return append(os.Environ(), "OMP_THREAD_LIMIT=1") }

// eachTime starts a process for every image. Before version 5, Tesseract holds its output back until it ends.
type eachTime struct{ options Options }

func (e eachTime) recognise(ctx context.Context, pnm []byte) (string, error) {
	var log tail
	command := exec.CommandContext(ctx, "tesseract", arguments(e.options)...)
	command.Env, command.Stdin, command.Stderr = oneThread(), bytes.NewReader(pnm), &log
	hocr, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("tesseract stopped (%w): %s", err, strings.TrimSpace(string(log)))
	}
	return string(hocr), nil
}

func (eachTime) close() error { return nil }

func startProgram(options Options, version string) (engine, error) {
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	if number, _ := strconv.Atoi(major); number < 5 {
		return eachTime{options}, nil
	}
	file, err := os.CreateTemp("", "foxing-ocr-*.pnm")
	if err != nil {
		return nil, err
	}
	p := &program{file: file.Name()}
	//nolint:noctx // It outlives any one call; recognise and close end it.
	p.command = exec.Command("tesseract", arguments(options, "-c", "stream_filelist=1")...)
	p.command.Env, p.command.Stderr = oneThread(), &p.log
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
