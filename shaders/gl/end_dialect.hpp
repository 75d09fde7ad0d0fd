// Ends what dialect.glsl began, so that a header keeps its macros to itself.
#undef SHARED
#undef CONSTANT
#undef IN
#undef INOUT
#undef PRECISE
