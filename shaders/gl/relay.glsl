// Hands uniforms to a fragment shader as flat inputs. llvmpipe fetches a uniform there once for
// every lane, at 25 instructions a number, which would be half the cost of a pixel.
//
// A list of fields is a macro that applies its argument to (type, struct, field). The linker drops
// those that go unused. The vertex shader copies its struct to the outputs, and the fragment shader
// the inputs to its own.
#if VERTEX_STAGE
#define DECLARE_RELAYED(type, owner, field) flat out type owner##_##field;
#define RELAY(type, owner, field) owner##_##field = owner.field;
#elif COMPUTE_STAGE
#define DECLARE_RELAYED(type, owner, field)
#define RELAY(type, owner, field)
#else
#define DECLARE_RELAYED(type, owner, field) flat in type owner##_##field;
#define RELAY(type, owner, field) owner.field = owner##_##field;
#endif
