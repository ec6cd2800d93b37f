(* test flags: --runtime 'ram-slop 0.7' *)
(* test arguments: @MLton max-heap 8m copy-ratio 4.0 -- @MLton stop -- @MLton left -- *)
val () = print (String.concatWith " " (CommandLine.arguments ()) ^ "\n")

(* Far more than the limit passes through the heap, in objects of every size. *)
fun churn (0, kept) = kept
  | churn (n, kept) = churn (n - 1, Array.array (n * n mod 50000, [n]) :: List.take (kept, Int.min (3, length kept)))
val () = print (Int.toString (foldl (fn (a, sum) => sum + Array.length a + hd (Array.sub (a, 0))) 0 (churn (1000, []))) ^ "\n")
