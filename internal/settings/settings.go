// Package settings reads YAML files into structs strictly: every mistake is an error that names
// the file, the line and the remedy.
//
// Keys come from `yaml` tags, and a key that the file leaves out keeps the value already in the
// struct. A number or [Range] with the tag `within:"0,1"` must lie between those limits. A value
// with a method Validate() error is asked once it is filled.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"foxing/internal/files"
)

// Settings are written by hand, so these limits are far above any real file.
const (
	maxBytes  = 1 << 20
	maxDepth  = 32
	maxValues = 100_000 // counted after expanding aliases
)

// ReadFile returns a settings file as UTF-8, refusing one that is too large to be such.
func ReadFile(path string) ([]byte, error) {
	file, err := files.At(path).Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	source, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if err := checkSize(path, source); err != nil {
		return nil, err
	}
	// PowerShell saves redirected output as UTF-16.
	source, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return source, err
}

// Decode fills the value that into points to. Errors call the source by name.
func Decode(name string, source []byte, into any) error {
	if err := checkSize(name, source); err != nil {
		return err
	}
	root, err := parse(source)
	if err == nil {
		budget := maxValues
		err = checkShape(root, 0, &budget)
	}
	if err == nil {
		err = decode(root, reflect.ValueOf(into).Elem(), "")
	}
	if err == nil {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(message, "line ") {
		return fmt.Errorf("%s %s", name, message)
	}
	return fmt.Errorf("%s: %s", name, message)
}

func checkSize(name string, source []byte) error {
	if len(source) > maxBytes {
		return fmt.Errorf("%s: larger than %d MiB, the limit for a settings file", name, maxBytes>>20)
	}
	return nil
}

// parse returns the file's only document.
func parse(source []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(source)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file holds no settings")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explain(source, err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, errorAt(&document, "a second document starts here; remove the ---")
		default:
			root = document.Content[0]
		}
	}
}

// invisible matches the two causes of syntax errors that an editor does not show.
var invisible = regexp.MustCompile(`(?m)^ *\t+ *[^\s#]|^[^#\n]*\x{a0}`)

// explain adds a likely cause to a syntax error.
func explain(source []byte, err error) error {
	at := invisible.FindIndex(source)
	if at == nil {
		return err
	}
	line := 1 + bytes.Count(source[:at[0]], []byte("\n"))
	return fmt.Errorf("%w; line %d has a tab or a no-break space where YAML needs plain spaces", err, line)
}

// checkShape replaces aliases by what they stand for, and bounds the depth and size of the result.
func checkShape(node *yaml.Node, depth int, budget *int) error {
	if depth > maxDepth {
		return errorAt(node, "nested more than %d deep", maxDepth)
	}
	if *budget--; *budget < 0 {
		return errorAt(node, "more than %d values", maxValues)
	}
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if err := checkShape(node.Content[i], depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// lineError is a mistake whose place is known.
type lineError struct {
	line    int
	message string
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %s", e.line, e.message) }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return &lineError{node.Line, fmt.Sprintf(format, args...)}
}

// locate gives an error the node's line and key, unless it has a more exact place already.
func locate(node *yaml.Node, key string, err error) error {
	if _, located := errors.AsType[*lineError](err); located || err == nil {
		return err
	}
	message := err.Error()
	if key != "" {
		message = key + ": " + message
	}
	return &lineError{node.Line, message}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
