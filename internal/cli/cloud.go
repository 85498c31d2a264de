//go:build !nocloud

package cli

import (
	"context"
	"os"

	"foxing/cloud"
)

func enableBuckets(ctx context.Context) { cloud.Enable(ctx, os.Stderr) }
