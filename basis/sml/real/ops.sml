(* What the overloaded operators mean at each real type, and a real's bits. *)

signature REAL_OPS =
  sig
    type real
    val + : real * real -> real
    val - : real * real -> real
    val * : real * real -> real
    val / : real * real -> real
    val ~ : real -> real
    val abs : real -> real
    val < : real * real -> bool
    val <= : real * real -> bool
    val > : real * real -> bool
    val >= : real * real -> bool
    val == : real * real -> bool

    (* The word type of the same width. *)
    eqtype bits
    val width : word32
    val toBits : real -> bits
    val fromBits : bits -> real
  end

functor RealOps (type real eqtype bits val width : word32) : REAL_OPS =
  struct
    type real = real
    type bits = bits
    val width = width
    val op + = _prim "real_add" : real * real -> real;
    val op - = _prim "real_sub" : real * real -> real;
    val op * = _prim "real_mul" : real * real -> real;
    val op / = _prim "real_div" : real * real -> real;
    val ~ = _prim "real_neg" : real -> real;
    val abs = _prim "real_abs" : real -> real;
    val op < = _prim "real_lt" : real * real -> bool;
    val op <= = _prim "real_le" : real * real -> bool;
    val == = _prim "real_eq" : real * real -> bool;
    fun x > y = y < x
    fun x >= y = y <= x
    val toBits = _prim "real_to_bits" : real -> bits;
    val fromBits = _prim "real_from_bits" : bits -> real;
  end

structure Real32Ops = RealOps (type real = real32 type bits = word32 val width : word32 = 0w32)
structure Real64Ops = RealOps (type real = real64 type bits = word64 val width : word32 = 0w64)
