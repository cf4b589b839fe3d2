// Belongs to another SoC.
#error "must not be compiled"
