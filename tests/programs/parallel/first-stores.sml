(* Two tasks make the first store since a collection to one old object at once. Both may find that it is to be remembered, and
   neither may take a short array for one with cards, which would lie over the end of its neighbour. No cell is raced on. *)
(* test stress: 1000000 *)
val count = 20000
val arrays = Vector.tabulate (count, fn i => Array.array (2, [i]))
val pairs = Vector.tabulate (count, fn i => (ref [i], ref [i]))

(* Remembering slows the task in front, so the other catches up and they stay abreast. *)
val arrived = ref 0
fun meet round =
  let fun wait tries = if tries > 0 andalso MLton.Parallel.fetchAndAdd arrived 0 < 2 * round then wait (tries - 1) else ()
  in ignore (MLton.Parallel.fetchAndAdd arrived 1); wait 20000 end

fun fill (round, side, cellOf) () =
  let val mark = [round, side]
  in
    meet round;
    Vector.app (fn array => Array.update (array, side, mark)) arrays;
    Vector.app (fn pair => cellOf pair := mark) pairs
  end

fun isKept round =
  ( ForkJoin.par (fill (round, 0, #1), fill (round, 1, #2))
  ; MLton.GC.collect ()
  ; Vector.all (fn array => Array.sub (array, 0) = [round, 0] andalso Array.sub (array, 1) = [round, 1]) arrays
    andalso Vector.all (fn (left, right) => !left = [round, 0] andalso !right = [round, 1]) pairs )

val () = print (if List.all isKept (List.tabulate (30, fn i => i + 1)) then "every store is kept\n" else "a store is lost\n")
