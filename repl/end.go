package repl

import "context"

// End finishes a script or a session, whether or not its entries succeeded: it makes
// the calls that top-level defer statements have left, the latest first. It fails
// if one of them does, or if a goroutine's panic has failed no entry. Its error is an *Error.
func (s *Session) End(ctx context.Context) error {
	if p := s.execute(ctx, s.library.Machine.Ending()); p != nil {
		return s.failure(p)
	}
	if p := s.library.Machine.Strayed(); p != nil {
		failure := s.failure(p)
		failure.Report = "a goroutine failed earlier: " + failure.Message
		return failure
	}
	return nil
}
