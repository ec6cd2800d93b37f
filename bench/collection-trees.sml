(* Updates a large persistent red-black tree and sorts its keys: much garbage beside long-lived data. *)
structure Main =
struct
   datatype colour = Red | Black
   datatype tree = Leaf | Node of colour * tree * int * tree

   fun rebuilt (a, x, b, y, c, z, d) = Node (Red, Node (Black, a, x, b), y, Node (Black, c, z, d))

   fun balance (Black, Node (Red, Node (Red, a, x, b), y, c), z, d) = rebuilt (a, x, b, y, c, z, d)
     | balance (Black, Node (Red, a, x, Node (Red, b, y, c)), z, d) = rebuilt (a, x, b, y, c, z, d)
     | balance (Black, a, x, Node (Red, Node (Red, b, y, c), z, d)) = rebuilt (a, x, b, y, c, z, d)
     | balance (Black, a, x, Node (Red, b, y, Node (Red, c, z, d))) = rebuilt (a, x, b, y, c, z, d)
     | balance node = Node node

   fun insert (tree, key) =
      let
         fun into Leaf = Node (Red, Leaf, key, Leaf)
           | into (Node (colour, left, here, right)) =
                if key < here then balance (colour, into left, here, right)
                else if key > here then balance (colour, left, here, into right)
                else Node (colour, left, key, right)
      in
         case into tree of Node (_, left, here, right) => Node (Black, left, here, right) | Leaf => Leaf
      end

   fun keys (Leaf, rest) = rest
     | keys (Node (_, left, key, right), rest) = keys (left, key :: keys (right, rest))

   fun merge (x :: xs, y :: ys) = if x <= y then x :: merge (xs, y :: ys) else y :: merge (x :: xs, ys)
     | merge (xs, []) = xs
     | merge ([], ys) = ys : int list

   fun sort [] = []
     | sort [x] = [x]
     | sort xs = let val half = length xs div 2 in merge (sort (List.take (xs, half)), sort (List.drop (xs, half))) end

   fun scramble n = Word.toInt (Word.>> (Word.fromInt n * 0wx9E3779B1, 0w15))

   fun doit rounds =
      let
         fun grow (tree, from, 0) = tree
           | grow (tree, from, n) = grow (insert (tree, scramble (from + n)), from, n - 1)
         fun loop (0, _, digest) = digest
           | loop (k, tree, digest) =
                let
                   val tree = grow (tree, k mod 100 * 50000, 50000)
                   val sorted = sort (map scramble (keys (tree, [])))
                in
                   loop (k - 1, tree, foldl (fn (x, h) => (h * 31 + x) mod 1000003) digest sorted)
                end
      in
         print (Int.toString (loop (rounds, Leaf, 0)) ^ "\n")
      end
end
