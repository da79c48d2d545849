-- Uses kit through Neovim's own client, and writes what Neovim then shows to seen.json.
local seen = {}

local function wait(what, is_done)
  assert(vim.wait(60000, is_done, 20), "timed out: " .. what)
end

local function codes(file)
  local found = vim.diagnostic.get(vim.fn.bufnr(file, true))
  return table.concat(vim.tbl_map(function(each) return each.code end, found), " ")
end

local function edit(file, pattern)
  vim.cmd.drop(file)
  wait("attaching to " .. file, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "kit" }) == 1
  end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function completed(row, text)
  vim.api.nvim_buf_set_lines(0, row, row, true, { text })
  local position = { line = row, character = #text } -- Neovim and kit agree on UTF-8.
  local params = { textDocument = vim.lsp.util.make_text_document_params(), position = position }
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local answer = client:request_sync("textDocument/completion", params, 60000, vim.fn.bufnr())
  vim.api.nvim_buf_set_lines(0, row, row + 1, true, {})
  return vim.tbl_map(function(item) return item.label end, answer.result.items)
end

local function run()
  vim.o.hidden = true
  edit("orders.camel.yaml", "levle")
  wait("the typo", function() return codes("orders.camel.yaml") == "unknown-option" end)
  local typo = vim.diagnostic.get(0)[1]
  seen.underlined = vim.api.nvim_buf_get_text(0, typo.lnum, typo.col, typo.lnum, typo.end_col, {})

  vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.isPreferred end })
  wait("the quick fix", function() return codes("orders.camel.yaml") == "" end)

  vim.lsp.buf.hover()
  wait("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
  local popup = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
  seen.hover = table.concat(vim.api.nvim_buf_get_lines(popup, 0, -1, true), "\n")

  -- An unsaved change in one file gives a finding in another.
  vim.cmd("%s/direct:orders/direct:other/")
  wait("the lost consumer", function() return codes("Sender.java") == "no-consumer" end)
  vim.cmd("%s/direct:other/direct:orders/")
  wait("the found consumer", function() return codes("Sender.java") == "" end)

  edit("application.properties", "period")
  seen.keys = completed(0, "camel.main.")
  edit("more.camel.xml", "direct")
  seen.options = completed(2, '<to uri="kafka:😀?')
  edit("Sender.java", [[direct:\zsorders]])
  seen.names = completed(3, 'from("timer:b").to("direct:')

  edit("Sender.java", [[direct:\zsorders]])
  vim.lsp.buf.definition()
  wait("the definition", function() return vim.fn.expand("%:t") == "orders.camel.yaml" end)
  seen.definition = vim.fn.expand("<cword>")

  vim.lsp.buf.rename("invoice")
  wait("the rename", function() return vim.fn.expand("<cword>") == "invoice" end)
  vim.cmd.wall()
end

local is_done, failure = pcall(run)
seen.failure = not is_done and failure or nil
vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
vim.cmd("qall!")
