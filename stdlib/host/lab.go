package host

// Lab holds what Param and Record need.
type Lab struct {
	Params map[string]string // name=value pairs from the command line
}

type labState struct{}
