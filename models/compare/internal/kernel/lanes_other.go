//go:build !amd64 && !arm64

package kernel

func vectorVersions() []version { return nil }
