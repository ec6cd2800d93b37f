(* Arithmetic raises the exception flags; formatting and scanning do not. *)

open IEEEFlags
fun name INEXACT = "inexact"
  | name OVERFLOW = "overflow"
  | name UNDERFLOW = "underflow"
  | name INVALID = "invalid"
  | name DIVIDE_BY_ZERO = "divide-by-zero"

fun observe (label, work : unit -> real) =
  let val () = clear all
      val result = work ()
      val flags = raised ()
  in print (String.concatWith " " (label :: Real.toString result :: map name flags) ^ "\n") end

val () = observe ("exact", fn () => 1.0 + 2.0)
val () = observe ("third", fn () => 1.0 / 3.0)
val () = observe ("huge", fn () => Real.maxFinite * 2.0)
val () = observe ("tiny", fn () => Real.minPos / 4.0)
val () = observe ("pole", fn () => 1.0 / 0.0)
val () = observe ("root", fn () => Math.sqrt ~1.0)
val () = observe ("unused", fn () => (ignore (1.0 / 0.0); 0.0))
val () = observe ("cleared", fn () => Real.maxFinite * 2.0 before clear [INEXACT])
val () = observe ("text", fn () => valOf (Real.fromString (Real.fmt StringCvt.EXACT 0.1)))
