(* The part of the Basis Library that programs compiled by mini see. An `external` is a function of runtime.c. *)

datatype bool = false | true
datatype 'a list = nil | op :: of 'a * 'a list
datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER

structure General =
  struct
    exception Bind
    exception Match
    exception Div
    exception Empty
    exception Subscript
    exception Fail of string
  end
open General

external + : int * int -> int = "add"
external - : int * int -> int = "subtract"
external * : int * int -> int = "multiply"
external < : int * int -> bool = "less"
external = : 'a * 'a -> bool = "equal"
external ref : 'a -> 'a ref = "ref"
external ! : 'a ref -> 'a = "get"
external := : 'a ref * 'a -> unit = "set"
external ord : char -> int = "identity"
external chr : int -> char = "identity"
external size : string -> int = "size"
external implode : char list -> string = "implode"
external concat : string list -> string = "concat"

fun not b = if b then false else true
fun ignore _ = ()
fun op o (f, g) x = f (g x)
fun op <> (x, y) = not (x = y)
fun op > (m, n) = n < m
fun op <= (m, n) = not (n < m)
fun op >= (m, n) = not (m < n)
fun op ^ (s, t) = concat [s, t]
fun str c = implode [c]
fun isSome option = case option of SOME _ => true | NONE => false

fun op div (m, n) = let external divide : int * int -> int = "divide" in if n = 0 then raise Div else divide (m, n) end
fun op mod (m, n) = m - n * (m div n)

fun null xs = case xs of [] => true | _ => false
fun hd xs = case xs of x :: _ => x | [] => raise Empty
fun tl xs = case xs of _ :: rest => rest | [] => raise Empty

fun foldl f sum xs =
  let
    fun loop (sum, []) = sum
      | loop (sum, x :: rest) = loop (f (x, sum), rest)
  in
    loop (sum, xs)
  end

fun rev xs = foldl op :: [] xs
fun foldr f sum xs = foldl f sum (rev xs)
fun length xs = foldl (fn (_, n) => n + 1) 0 xs
fun app f xs = foldl (fn (x, ()) => f x) () xs
fun map f xs = rev (foldl (fn (x, ys) => f x :: ys) [] xs)
fun op @ (xs, ys) = foldr op :: ys xs

structure Option =
  struct
    fun map f option = case option of SOME x => SOME (f x) | NONE => NONE
  end

structure List =
  struct
    fun concat lists = foldr op @ [] lists
    fun find test xs =
      let
        fun loop [] = NONE
          | loop (x :: rest) = if test x then SOME x else loop rest
      in
        loop xs
      end
    fun exists test xs = isSome (find test xs)
    fun all test xs = not (exists (not o test) xs)
    fun nth ([], _) = raise Subscript
      | nth (x :: rest, i) = if i = 0 then x else nth (rest, i - 1)
    fun tabulate (n, f) = let fun from i = if i < n then f i :: from (i + 1) else [] in from 0 end
  end

structure Int =
  struct
    fun compare (m, n) = if m < n then LESS else if m = n then EQUAL else GREATER
    fun min (m, n) = if m < n then m else n
    fun toString n =
      if n < 0 then "~" ^ toString (0 - n)
      else (if n < 10 then "" else toString (n div 10)) ^ str (chr (ord #"0" + n mod 10))
  end

structure String =
  struct
    external uncheckedSub : string * int -> char = "sub"
    external difference : string * string -> int = "difference"
    fun sub (s, i) = if i < 0 orelse i >= size s then raise Subscript else uncheckedSub (s, i)
    fun compare strings = Int.compare (difference strings, 0)
    fun concatWith _ [] = ""
      | concatWith separator (first :: rest) = concat (first :: foldr (fn (s, ss) => separator :: s :: ss) [] rest)
  end

fun explode s = List.tabulate (size s, fn i => String.sub (s, i))

structure Char =
  struct
    fun between (low, c, high) = ord low <= ord c andalso ord c <= ord high
    fun isDigit c = between (#"0", c, #"9")
    fun isAlpha c = between (#"a", c, #"z") orelse between (#"A", c, #"Z")
    fun isSpace c = c = #" " orelse between (#"\t", c, chr 13)
    fun contains s = let val members = explode s in fn c => List.exists (fn member => member = c) members end
  end

structure TextIO :>
  sig
    type instream
    type outstream
    val openIn : string -> instream
    val inputAll : instream -> string
    val closeIn : instream -> unit
    val stdOut : outstream
    val stdErr : outstream
    val output : outstream * string -> unit
  end =
  struct
    type instream = string
    type outstream = int
    external openIn : string -> string = "read_file"
    fun inputAll text = text
    val closeIn = ignore
    val (stdOut, stdErr) = (1, 2)
    external output : int * string -> unit = "output"
  end

fun print text = TextIO.output (TextIO.stdOut, text)

structure CommandLine =
  struct
    external arguments : unit -> string list = "arguments"
  end

structure OS =
  struct
    structure Process =
      struct
        val failure = 1
        external exit : int -> 'a = "exit"
      end
  end
