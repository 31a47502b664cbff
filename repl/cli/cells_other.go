//go:build !unix

package cli

import "os"

// cellRatio is not known here.
func cellRatio(*os.File) float64 { return 0 }
