//go:build !cgo

package device

import (
	"errors"

	"github.com/gomlx/compute"
)

func openXLA(string, map[string]any) (compute.Backend, error) {
	return nil, errors.New("this trainer was built without cgo, which XLA needs: install a C compiler and build it again")
}
