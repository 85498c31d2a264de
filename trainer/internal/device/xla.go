//go:build cgo

package device

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
)

func openXLA(config string, options map[string]any) (compute.Backend, error) {
	return xla.NewWithOptions(config, options)
}
