-- What a user does and sees, for the scripts beside this one.
local api = vim.api
local M = { notices = {} }

function vim.notify(message)
  table.insert(M.notices, message)
end

function M.text(bufnr)
  return table.concat(api.nvim_buf_get_lines(bufnr or 0, 0, -1, false), '\n')
end

function M.wait(what, condition)
  local result
  local done = vim.wait(30000, function()
    result = condition()
    return result and true or false
  end, 20)
  return assert(
    done and result,
    ('waited in vain for %s; notices: %s'):format(what, vim.inspect(M.notices))
  )
end

function M.wait_for_text(bufnr, text)
  M.wait(text, function()
    return M.text(bufnr):find(text, 1, true)
  end)
end

function M.wait_for_notice(text)
  M.wait(text, function()
    return table.concat(M.notices):find(text, 1, true)
  end)
end

function M.open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  return M.wait('the server', function()
    return vim.fn.exists(':LspKustomizePreview') == 2 and vim.lsp.get_clients({ bufnr = 0 })[1]
  end)
end

function M.press(keys)
  api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

function M.move_to(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. text, 'c') > 0, text .. ' is not in:\n' .. M.text())
end

function M.retype(old, new)
  M.move_to(old)
  M.press(('%ds%s<Esc>'):format(vim.fn.strchars(old), new))
end

--- Answers the next menu with its first item that holds the text.
function M.will_choose(text)
  function vim.ui.select(items, options, on_choice)
    on_choice((assert(
      vim.iter(items):find(function(item)
        return options.format_item(item):find(text, 1, true)
      end),
      text .. ' is not in ' .. vim.inspect(vim.tbl_map(options.format_item, items))
    )))
  end
end

--- The error or warning on the cursor's line.
function M.problem_here()
  return vim.diagnostic.get(0, { lnum = vim.fn.line('.') - 1, severity = { min = 'WARN' } })[1]
end

function M.marked_text(problem)
  return api.nvim_get_current_line():sub(problem.col + 1, problem.end_col)
end

--- The buffer of the hover at the cursor, and its window.
function M.hover()
  M.press('K')
  local float = M.wait('a hover', function()
    return vim.b.lsp_floating_preview
  end)
  return api.nvim_win_get_buf(float), float
end

--- The window whose title holds the text, and its buffer.
function M.window(title)
  local window = M.wait(title, function()
    return vim.iter(api.nvim_tabpage_list_wins(0)):find(function(candidate)
      return vim.wo[candidate].winbar:find(title, 1, true)
    end)
  end)
  return window, api.nvim_win_get_buf(window)
end

function M.finish(output)
  -- An error in a callback does not fail the script by itself.
  assert(not vim.v.errmsg:find('%.lua'), vim.v.errmsg)
  io.stdout:write(output)
end

return M
