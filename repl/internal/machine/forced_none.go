//go:build compilenone

package machine

func init() { DefaultPolicy = CompileNone }
