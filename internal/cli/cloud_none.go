//go:build nocloud

package cli

import "context"

func enableBuckets(context.Context) {}
