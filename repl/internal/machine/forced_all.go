//go:build compileall

package machine

func init() { DefaultPolicy = CompileAll }
