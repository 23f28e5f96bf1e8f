package gpu

import "stride/runtime/kernel"

// TryKernel compiles a routine for a typical card of the compiler's make, and keeps nothing.
func (c *Compiler) TryKernel(routine *kernel.Routine) error {
	_, err := c.Compile(routine.DeviceFile(kernel.DeviceOptions{}), c.Flags(c.someArchitecture))
	return err
}

// TryNative is TryKernel for the source of hand-written kernels.
func (c *Compiler) TryNative(source string) error {
	_, err := c.Compile(nativeHeader+"#line 1\n"+source, c.nativeFlags(c.someArchitecture))
	return err
}
