(* Tasks race on cells of every kind. A read may be stale, but must be a value that some task wrote. *)
val rounds = 4000
fun both (f, g) = ignore (ForkJoin.par (f, g))
fun repeat f () = let fun loop i = if i < rounds then (f i : unit; loop (i + 1)) else () in loop 0 end

fun race (name, make, isWhole) =
  let
    val (cell, cells, spare) = (ref (make 0), Array.array (8, make 0), Array.array (8, make 0))
    val broken = ref false
    fun write i = (cell := make i; Array.update (cells, i mod 8, make (i div 8)))
    fun copy _ = Array.copy {src = cells, dst = spare, di = 0}
    fun read i =
      if isWhole (!cell) andalso isWhole (Array.sub (cells, i mod 8)) andalso isWhole (Array.sub (spare, i mod 8)) then ()
      else broken := true
  in
    both (fn () => both (repeat write, repeat read), fn () => both (repeat (fn i => (write (i + 1); read i)), repeat copy));
    print (name ^ (if !broken then ": torn\n" else ": whole\n"))
  end

val () = race ("option", fn i => if i mod 2 = 0 then NONE else SOME [i], fn NONE => true | SOME l => hd l mod 2 = 1)
val () = race ("option of a real", fn i => if i mod 2 = 0 then NONE else SOME (real i), fn NONE => true | SOME x => x > 0.5)
val () = race ("option in a tuple", fn i => (i, if i mod 2 = 0 then NONE else SOME "a"), fn (_, x) => getOpt (x, "a") = "a")

datatype range = Range of int * int
val () = race ("datatype", fn i => Range (i, ~i), fn Range (a, b) => a + b = 0)

val (short, long) = (Array.array (1, 1), Array.array (500, 500))
val () = race ("slice", fn i => ArraySlice.full (if i mod 2 = 0 then short else long),
               fn s => ArraySlice.sub (s, ArraySlice.length s - 1) = ArraySlice.length s)
val () = race ("slice in a tuple", fn i => (ArraySlice.full (if i mod 2 = 0 then short else long), i),
               fn (s, i) => i >= 0 andalso ArraySlice.length s = Array.length (#1 (ArraySlice.base s)))
val () = race ("substring", fn i => Substring.substring ("abcdefgh", i mod 8, 8 - i mod 8),
               fn s => Substring.sub (s, Substring.size s - 1) = #"h")
val () = race ("Array2", fn i => Array2.array (1 + i mod 2, 2 - i mod 2, i), fn a => Array2.nRows a * Array2.nCols a = 2)

fun cancel (a, b) = fn () => a + b
val () = race ("closure", fn i => cancel (i, ~i), fn f => f () = 0)
val () = race ("large integer", fn i => if i mod 2 = 0 then 7 else IntInf.pow (7, 30 + i mod 5), fn n => n mod 7 = 0)
val () = race ("new array", fn i => Array.array (1, [i]), fn a => length (Array.sub (a, 0)) = 1)

(* No race at all: each task owns every other element, and must not write back the rest. *)
val owners = Array.array (4096, 0)
fun bump parity =
  let fun loop i =
        if i < Array.length owners then
          (if Word.andb (Word.fromInt i, 0w1) = parity then Array.update (owners, i, Array.sub (owners, i) + 1) else (); loop (i + 1))
        else ()
  in List.app (fn () => loop 0) (List.tabulate (300, ignore)) end
val () = both (fn () => bump 0w0, fn () => bump 0w1)
val () = print ("neighbours: " ^ Bool.toString (Array.all (fn n => n = 300) owners) ^ "\n")
