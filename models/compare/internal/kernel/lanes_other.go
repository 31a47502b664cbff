//go:build !amd64

package kernel

func vectorVersions() []version { return nil }
