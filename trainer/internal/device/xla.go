//go:build cgo

package device

import (
	"cmp"
	"os"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
)

func openXLA(config string, options map[string]any) (compute.Backend, error) {
	// go-xla would silence XLA's errors too, and they alone say why a kernel failed.
	const logLevel, errorsOnly = "TF_CPP_MIN_LOG_LEVEL", "2"
	if err := os.Setenv(logLevel, cmp.Or(os.Getenv(logLevel), errorsOnly)); err != nil {
		return nil, err
	}
	return xla.NewWithOptions(config, options)
}
