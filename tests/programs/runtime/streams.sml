(* Each cell of a lazy stream points to the next, so one that died after it was promoted seems to keep
   all later ones alive. The collector then changes its way, under live objects of every kind. *)
datatype stream = Cons of int * state ref
and state = Forced of stream | Delayed of unit -> stream
fun from n = Cons (n, ref (Delayed (fn () => from (n + 1))))
fun tail (Cons (_, r)) = case !r of Forced s => s | Delayed f => let val s = f () in r := Forced s; s end

val recent = Array.array (100, [0])
val weak = ref (MLton.Weak.new (ref (Forced (from 0))))
fun walk (s as Cons (n, r), last) =
  if n = last then s
  else
    ( if n mod 1000 = 0 then Array.update (recent, n div 1000 mod 100, [n]) else ()
    ; case MLton.Weak.get (!weak) of
        NONE => weak := MLton.Weak.new r
      | SOME (ref (Forced (Cons (m, _)))) => if m >= 0 andalso m <= n then () else raise Fail "damaged"
      | SOME _ => ()
    ; walk (tail s, last) )
fun nest 0 = walk (from 0, 3000000)
  | nest depth = let val mine = [depth] val s as Cons (n, _) = nest (depth - 1) in walk (s, n + hd mine) end
val Cons (n, _) = nest 200
val () = print (Int.toString n ^ " " ^ Int.toString (Array.foldl (fn (l, sum) => sum + hd l div 1000) 0 recent) ^ "\n")
