(* The pervasive environment. Each declaration is elaborated on its own, when one of its names is first
   used. Names that the rest of the Basis leans on are defined here, or in a small structure, so that
   using them demands little. *)

datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER
type substring = Substring.substring

exception Chr
exception Div
exception Domain
exception Empty
exception Fail of string
exception Option
exception Overflow
exception Size
exception Span
exception Subscript

val ! = _prim "deref" : 'a ref -> 'a;
val op := = _prim "assign" : 'a ref * 'a -> unit;
fun op before (x, ()) = x
fun op o (f, g) x = f (g x)
fun ignore _ = ()
fun not b = if b then false else true
val exnName = _prim "exn_name" : exn -> string;
val exnMessage = ExnMessage.message

val getOpt = Option.getOpt
val isSome = Option.isSome
val valOf = Option.valOf

val op @ = List.@
val app = List.app
val foldl = List.foldl
val foldr = List.foldr
val hd = List.hd
val length = List.length
val map = List.map
val null = List.null
val rev = List.rev
val tl = List.tl

val chr = Char8Ops.chr
val ord = Char8Ops.ord

val op ^ : string * string -> string = Seq.append
val concat : string list -> string = Seq.concat
val explode : string -> char list = Seq.toList
val implode : char list -> string = Seq.fromList
val size : string -> int = Seq.size
val str : char -> string = Seq.singleton
val substring : string * int * int -> string = Seq.substring
val vector = Seq.fromList

val ceil = Real.ceil
val floor = Real.floor
val real = Real.fromInt
val round = Real.round
val trunc = Real.trunc

val print = TextIO.print
